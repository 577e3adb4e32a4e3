// Without validatorUrl, Swagger UI would send the document's address to a public validator.
SwaggerUIBundle({ url: "/openapi.json", dom_id: "#api", validatorUrl: null, deepLinking: true });
