# Example requests for the API document, by operation id. A test sends each one.
registerProvider:
  postgres:
    name: warehouse
    kind: postgres
    url: postgresql://loader:change-me@db:5432/chain
    data_schema: eth
  snowflake:
    name: analytics
    kind: snowflake
    account: myorg-myaccount
    user: LOADER
    warehouse: LOADING
    database: CHAIN
    data_schema: ETH
    private_key: ${file:snowflake.p8}
replaceProvider:
  password from a mounted file:
    name: warehouse
    kind: postgres
    url: postgresql://loader@db:5432/chain
    password: ${file:warehouse-password}
    data_schema: eth
registerDataset:
  Amp folder:
    namespace: acme
    name: eth_mainnet
    version: 1.0.0
    source:
      kind: amp
      location: /data/acme/eth_mainnet
  Amp on S3, with its admin API:
    namespace: acme
    name: eth_mainnet
    version: 1.0.0
    source:
      kind: amp
      location: s3://amp-data/acme/eth_mainnet
      admin_url: http://amp:1610
  plain Parquet:
    namespace: acme
    name: cryo_logs
    version: 1.0.0
    source:
      kind: parquet
      location: /data/cryo
  Arrow Flight:
    namespace: acme
    name: eth_gateway
    version: 1.0.0
    source:
      kind: flight
      url: grpc+tls://gateway.example.com:443
      dataset: acme/eth_mainnet@1.0.0
      tables: [blocks, logs]
      token: ${GATEWAY_TOKEN}
createJob:
  follow every table:
    kind: adbc
    dataset_namespace: acme
    dataset_name: eth_mainnet
    version: latest
    provider: warehouse
  a range of one table:
    kind: adbc
    dataset_namespace: acme
    dataset_name: eth_mainnet
    version: 1.0.0
    provider: warehouse
    tables: [blocks]
    start_block: 24000050
    end_block: "24000099"
  chosen columns under another name:
    kind: adbc
    dataset_namespace: acme
    dataset_name: eth_mainnet
    version: 1.0.0
    provider: warehouse
    tables: [logs]
    table_options:
      logs:
        columns: [address, topic0, data]
        target_name: event_logs
    confirmations: 12
dryRunJob:
  every table:
    kind: adbc
    dataset_namespace: acme
    dataset_name: eth_mainnet
    version: latest
    provider: warehouse
verifyJob:
  every table: {}
  a range of one table:
    tables: [logs]
    start_block: 24000050
    end_block: 24000099
repairJob:
  a range of one table:
    tables: [logs]
    start_block: 24000050
    end_block: 24000099
resetJob:
  one table:
    tables: [logs]
