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
    dataset_namespace: acme
    dataset_name: eth_mainnet
    version: latest
    provider: warehouse
  a range of one table:
    dataset_namespace: acme
    dataset_name: eth_mainnet
    version: 1.0.0
    provider: warehouse
    tables: [blocks]
    start_block: 24000050
    end_block: "24000099"
  chosen columns under another name:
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
  a token's transfers, decoded:
    dataset_namespace: acme
    dataset_name: eth_mainnet
    version: 1.0.0
    provider: warehouse
    contracts:
      usdc:
        addresses: ["0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48"]
        abi: ["event Transfer(address indexed from, address indexed to, uint256 value)"]
  the swaps of a factory's pools:
    dataset_namespace: acme
    dataset_name: eth_mainnet
    version: 1.0.0
    provider: warehouse
    contracts:
      pair:
        abi:
          - event Swap(address indexed sender, uint amount0In, uint amount1In, uint amount0Out, uint amount1Out, address indexed to)
        factory:
          address: "0x5C69bEe701ef814a2B6a3EDD4B1652CB9cc5aA6f"
          event: event PairCreated(address indexed token0, address indexed token1, address pair, uint)
          parameter: pair
  filtered rows, with numbers and hex text:
    dataset_namespace: acme
    dataset_name: eth_mainnet
    version: 1.0.0
    provider: warehouse
    tables: [transactions]
    table_options:
      transactions:
        where:
          to: ["0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48"]
          status: [true]
        types:
          value: uint256
    binary_as: hex
dryRunJob:
  every table:
    dataset_namespace: acme
    dataset_name: eth_mainnet
    version: latest
    provider: warehouse
putExport:
  a token's transfers, decoded:
    dataset_namespace: acme
    dataset_name: eth_mainnet
    version: 1.0.0
    provider: warehouse
    contracts:
      usdc:
        addresses: ["0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48"]
        abi: ["event Transfer(address indexed from, address indexed to, uint256 value)"]
planExport:
  every table, throttled:
    dataset_namespace: acme
    dataset_name: eth_mainnet
    version: 1.0.0
    provider: warehouse
    max_rows_per_second: 10000
previewContracts:
  a token's transfers:
    contracts:
      usdc:
        abi: ["event Transfer(address indexed from, address indexed to, uint256 value)"]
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
