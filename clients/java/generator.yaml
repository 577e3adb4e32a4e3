generatorName: java
inputSpec: openapi/blockferry.yaml
outputDir: target/clients/java
library: native
additionalProperties:
  groupId: dev.blockferry
  artifactId: blockferry-client
  invokerPackage: dev.blockferry.client
  apiPackage: dev.blockferry.client.api
  modelPackage: dev.blockferry.client.model
  useJakartaEe: true
  # The API takes null to mean absent, so plain nullable fields say all there is to say.
  openApiNullable: false
  hideGenerationTimestamp: true
