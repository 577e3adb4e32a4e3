generatorName: typescript-fetch
inputSpec: openapi/blockferry.yaml
outputDir: target/clients/typescript/blockferry
additionalProperties:
  useSingleRequestParameter: false
