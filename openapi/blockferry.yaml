openapi: 3.0.1
info:
  title: Blockferry
  description: |-
    Copies blockchain tables into PostgreSQL and Snowflake and keeps them equal to the source.

    Register a provider and a dataset, then create a job. An unknown field in a request is refused, and null in an optional field means absent. A body may have at most 4 MiB.
  version: "1"
servers:
- url: /
  description: The server of this document
security:
- bearer: []
tags:
- name: Connectors
  description: The kinds of provider and source.
- name: Datasets
  description: Versioned sets of source tables.
- name: Exports
  description: "An export is a name and a request. Jobs carry it out, one after another."
- name: Problems
  description: The one view of what is wrong.
- name: Providers
  description: "Named destinations: a PostgreSQL or Snowflake database and two of\
    \ its schemas."
- name: Service
  description: "The process that answers, and the caller's rights."
paths:
  /connectors:
    get:
      tags:
      - Connectors
      summary: "List the kinds of provider and source, with their settings"
      description: Without the fields that every provider or every dataset has.
      operationId: listConnectors
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ConnectorList"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /contracts/preview:
    post:
      tags:
      - Jobs
      summary: Show the tables and columns that the events of contracts would get
      description: "Asks neither a source nor a destination, and needs only the right\
        \ to read."
      operationId: previewContracts
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ContractPreviewRequest"
            examples:
              a token's transfers:
                value:
                  contracts:
                    usdc:
                      abi:
                      - "event Transfer(address indexed from, address indexed to,\
                        \ uint256 value)"
        required: true
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ContractPreview"
        "400":
          description: '`INVALID_BODY`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "413":
          description: '`BODY_TOO_LARGE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "415":
          description: '`UNSUPPORTED_MEDIA_TYPE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: "`CONTROL_DATABASE_UNAVAILABLE`, `SERVER_BUSY`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /datasets:
    get:
      tags:
      - Datasets
      summary: List datasets
      operationId: listDatasets
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatasetList"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
    post:
      tags:
      - Datasets
      summary: Register a version of a dataset
      description: "Finds the kind of source unless it is given, lists its tables\
        \ and the files that are passed over, and pins the tables' revisions. A location\
        \ with files but no table is refused. Registering a version again moves its\
        \ source or names other revisions; its hash and its other pins stay."
      operationId: registerDataset
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DatasetRegistration"
            examples:
              Amp folder:
                value:
                  namespace: acme
                  name: eth_mainnet
                  version: 1.0.0
                  source:
                    kind: amp
                    location: /data/acme/eth_mainnet
              Amp on S3, with its admin API:
                value:
                  namespace: acme
                  name: eth_mainnet
                  version: 1.0.0
                  source:
                    kind: amp
                    location: s3://amp-data/acme/eth_mainnet
                    admin_url: http://amp:1610
              plain Parquet:
                value:
                  namespace: acme
                  name: cryo_logs
                  version: 1.0.0
                  source:
                    kind: parquet
                    location: /data/cryo
              Arrow Flight:
                value:
                  namespace: acme
                  name: eth_gateway
                  version: 1.0.0
                  source:
                    kind: flight
                    url: grpc+tls://gateway.example.com:443
                    dataset: acme/eth_mainnet@1.0.0
                    tables:
                    - blocks
                    - logs
                    token: "${GATEWAY_TOKEN}"
        required: true
      responses:
        "201":
          description: Created
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Dataset"
        "400":
          description: "`INVALID_BODY`, `INVALID_MANIFEST`, `SECRET_NOT_ALLOWED`,\
            \ `SECRET_UNAVAILABLE`, `SOURCE_INVALID`, `SOURCE_NOT_ALLOWED`, `SOURCE_UNSUPPORTED`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`TABLE_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: "`DATASET_IN_USE`, `DATASET_VERSION_EXISTS`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "413":
          description: '`BODY_TOO_LARGE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "415":
          description: '`UNSUPPORTED_MEDIA_TYPE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "502":
          description: '`SOURCE_UNREACHABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: "`CONTROL_DATABASE_UNAVAILABLE`, `SERVER_BUSY`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /datasets/dry-run:
    post:
      tags:
      - Datasets
      summary: Preview a dataset without registering it
      description: "Asks the source as registration does, and then lists each table's\
        \ blocks and columns, for at most 20 seconds. A table that cannot be read\
        \ is a result, not an error."
      operationId: dryRunDataset
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DatasetRegistration"
        required: true
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatasetPreview"
        "400":
          description: "`INVALID_BODY`, `INVALID_MANIFEST`, `SECRET_NOT_ALLOWED`,\
            \ `SECRET_UNAVAILABLE`, `SOURCE_INVALID`, `SOURCE_NOT_ALLOWED`, `SOURCE_UNSUPPORTED`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`TABLE_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: '`DATASET_VERSION_EXISTS`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "413":
          description: '`BODY_TOO_LARGE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "415":
          description: '`UNSUPPORTED_MEDIA_TYPE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "502":
          description: '`SOURCE_UNREACHABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: "`CONTROL_DATABASE_UNAVAILABLE`, `SERVER_BUSY`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /datasets/{namespace}/{name}:
    delete:
      tags:
      - Datasets
      summary: Delete every version of a dataset
      description: Its files and exported tables stay.
      operationId: deleteDataset
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`DATASET_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: '`DATASET_IN_USE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /datasets/{namespace}/{name}/versions:
    get:
      tags:
      - Datasets
      summary: List the versions of a dataset
      operationId: listDatasetVersions
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatasetVersionList"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`DATASET_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /datasets/{namespace}/{name}/versions/{revision}:
    get:
      tags:
      - Datasets
      summary: Get a version of a dataset
      operationId: getDataset
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: revision
        in: path
        description: "A version, a manifest hash, or latest."
        required: true
        schema:
          type: string
        example: latest
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Dataset"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`DATASET_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
    delete:
      tags:
      - Datasets
      summary: Delete a version of a dataset
      description: Its files and exported tables stay.
      operationId: deleteDatasetVersion
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: revision
        in: path
        description: "A version, a manifest hash, or latest."
        required: true
        schema:
          type: string
        example: 1.0.0
      responses:
        "204":
          description: No Content
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`DATASET_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: '`DATASET_IN_USE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /datasets/{namespace}/{name}/versions/{revision}/contents:
    get:
      tags:
      - Datasets
      summary: See what a version's source holds now
      description: "Asks the source, as registration does, and changes nothing."
      operationId: getDatasetContents
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: revision
        in: path
        description: "A version, a manifest hash, or latest."
        required: true
        schema:
          type: string
        example: latest
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatasetContents"
        "400":
          description: "`SECRET_UNAVAILABLE`, `SOURCE_INVALID`, `SOURCE_NOT_ALLOWED`,\
            \ `SOURCE_UNSUPPORTED`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`DATASET_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: '`DEFINITION_UNREADABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "502":
          description: '`SOURCE_UNREACHABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /datasets/{namespace}/{name}/versions/{revision}/manifest:
    get:
      tags:
      - Datasets
      summary: Get the manifest that a version was registered with
      operationId: getDatasetManifest
      parameters:
      - name: namespace
        in: path
        required: true
        schema:
          type: string
      - name: name
        in: path
        required: true
        schema:
          type: string
      - name: revision
        in: path
        description: "A version, a manifest hash, or latest."
        required: true
        schema:
          type: string
        example: latest
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                additionalProperties: true
                description: An Amp manifest.
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: "`DATASET_NOT_FOUND`, `MANIFEST_NOT_FOUND`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /exports:
    get:
      tags:
      - Exports
      summary: List exports by name
      operationId: listExports
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ExportList"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /exports/{name}:
    get:
      tags:
      - Exports
      summary: Get an export
      operationId: getExport
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
        example: usdc
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Export"
        "400":
          description: '`INVALID_EXPORT_NAME`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`EXPORT_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
    put:
      tags:
      - Exports
      summary: Create or change an export
      description: "A change hands over to a new job, which continues from the tables'\
        \ positions. The same body again changes nothing. A body that source or destination\
        \ would refuse leaves the running job alone. A paused export stays paused."
      operationId: putExport
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
        example: usdc
      - name: If-None-Match
        in: header
        description: "With *, only creates: an export of that name is left as it is."
        required: false
        schema:
          type: string
          nullable: true
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateJobRequest"
            examples:
              a token's transfers, decoded:
                value:
                  dataset_namespace: acme
                  dataset_name: eth_mainnet
                  version: 1.0.0
                  provider: warehouse
                  contracts:
                    usdc:
                      addresses:
                      - "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48"
                      abi:
                      - "event Transfer(address indexed from, address indexed to,\
                        \ uint256 value)"
        required: true
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ExportChange"
        "400":
          description: "`ADBC_BLOCK_BOUNDS_MULTI_NETWORK`, `ADBC_START_AFTER_END_BLOCK`,\
            \ `COLUMN_NOT_FOUND`, `DATASET_VERSION_CHANGED`, `END_BLOCK_UNRESOLVED`,\
            \ `INVALID_BODY`, `INVALID_EXPORT_NAME`, `RETENTION_NOT_SUPPORTED`, `START_BLOCK_UNRESOLVED`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: "`DATASET_NOT_FOUND`, `PROVIDER_NOT_FOUND`, `TABLE_NOT_FOUND`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: "`ACTIVE_JOB_CONFLICT`, `ADBC_TABLE_IN_USE`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "412":
          description: '`EXPORT_EXISTS`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "413":
          description: '`BODY_TOO_LARGE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "415":
          description: '`UNSUPPORTED_MEDIA_TYPE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: "`CONTROL_DATABASE_UNAVAILABLE`, `SERVER_BUSY`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
    delete:
      tags:
      - Exports
      summary: Stop and delete an export
      description: "Its jobs, its tables and their positions stay."
      operationId: deleteExport
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
        example: usdc
      responses:
        "204":
          description: No Content
        "400":
          description: '`INVALID_EXPORT_NAME`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /exports/{name}/pause:
    post:
      tags:
      - Exports
      summary: Pause an export
      description: "Returns at once. Its job stops, as with a stop request."
      operationId: pauseExport
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
        example: usdc
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ExportChange"
        "400":
          description: '`INVALID_EXPORT_NAME`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`EXPORT_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /exports/{name}/plan:
    post:
      tags:
      - Exports
      summary: "Show what a PUT would do, and write nothing"
      description: "Works while the export runs, and with the right to read."
      operationId: planExport
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
        example: usdc
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateJobRequest"
            examples:
              every table, throttled:
                value:
                  dataset_namespace: acme
                  dataset_name: eth_mainnet
                  version: 1.0.0
                  provider: warehouse
                  max_rows_per_second: 10000
        required: true
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ExportPlan"
        "400":
          description: "`ADBC_BLOCK_BOUNDS_MULTI_NETWORK`, `ADBC_START_AFTER_END_BLOCK`,\
            \ `COLUMN_NOT_FOUND`, `END_BLOCK_UNRESOLVED`, `INVALID_BODY`, `INVALID_EXPORT_NAME`,\
            \ `RETENTION_NOT_SUPPORTED`, `START_BLOCK_UNRESOLVED`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: "`DATASET_NOT_FOUND`, `PROVIDER_NOT_FOUND`, `TABLE_NOT_FOUND`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "413":
          description: '`BODY_TOO_LARGE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "415":
          description: '`UNSUPPORTED_MEDIA_TYPE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: "`CONTROL_DATABASE_UNAVAILABLE`, `SERVER_BUSY`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /exports/{name}/resume:
    post:
      tags:
      - Exports
      summary: Resume an export
      description: "A new job goes on, and also tries failed tables again."
      operationId: resumeExport
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
        example: usdc
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ExportChange"
        "400":
          description: '`INVALID_EXPORT_NAME`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: "`DATASET_NOT_FOUND`, `EXPORT_NOT_FOUND`, `PROVIDER_NOT_FOUND`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: "`ACTIVE_JOB_CONFLICT`, `ADBC_TABLE_IN_USE`, `JOB_UNREADABLE`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /healthz:
    get:
      tags:
      - Service
      summary: Check that the process is alive
      description: Does not depend on any database.
      operationId: getHealth
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
      security: []
  /jobs:
    get:
      tags:
      - Jobs
      summary: "List jobs, newest first"
      operationId: listJobs
      parameters:
      - name: status
        in: query
        description: "active, terminal, all, or a comma-separated list of statuses."
        required: false
        schema:
          type: string
          default: active
      - name: limit
        in: query
        description: At most 1000.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
      - name: last_job_id
        in: query
        required: false
        schema:
          type: integer
          format: int64
          nullable: true
      - name: export
        in: query
        description: Only the jobs of this named export.
        required: false
        schema:
          type: string
          nullable: true
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/JobList"
        "400":
          description: "`INVALID_QUERY_PARAMETERS`, `LIMIT_INVALID`, `LIMIT_TOO_LARGE`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
    post:
      tags:
      - Jobs
      summary: Start an export
      description: A table that already has a position continues from it.
      operationId: createJob
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateJobRequest"
            examples:
              follow every table:
                value:
                  dataset_namespace: acme
                  dataset_name: eth_mainnet
                  version: latest
                  provider: warehouse
              a range of one table:
                value:
                  dataset_namespace: acme
                  dataset_name: eth_mainnet
                  version: 1.0.0
                  provider: warehouse
                  tables:
                  - blocks
                  start_block: 24000050
                  end_block: "24000099"
              chosen columns under another name:
                value:
                  dataset_namespace: acme
                  dataset_name: eth_mainnet
                  version: 1.0.0
                  provider: warehouse
                  tables:
                  - logs
                  table_options:
                    logs:
                      columns:
                      - address
                      - topic0
                      - data
                      target_name: event_logs
                  confirmations: 12
              a token's transfers, decoded:
                value:
                  dataset_namespace: acme
                  dataset_name: eth_mainnet
                  version: 1.0.0
                  provider: warehouse
                  contracts:
                    usdc:
                      addresses:
                      - "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48"
                      abi:
                      - "event Transfer(address indexed from, address indexed to,\
                        \ uint256 value)"
              the swaps of a factory's pools:
                value:
                  dataset_namespace: acme
                  dataset_name: eth_mainnet
                  version: 1.0.0
                  provider: warehouse
                  contracts:
                    pair:
                      abi:
                      - "event Swap(address indexed sender, uint amount0In, uint amount1In,\
                        \ uint amount0Out, uint amount1Out, address indexed to)"
                      factory:
                        address: "0x5C69bEe701ef814a2B6a3EDD4B1652CB9cc5aA6f"
                        event: "event PairCreated(address indexed token0, address\
                          \ indexed token1, address pair, uint)"
                        parameter: pair
              filtered rows, with numbers and hex text:
                value:
                  dataset_namespace: acme
                  dataset_name: eth_mainnet
                  version: 1.0.0
                  provider: warehouse
                  tables:
                  - transactions
                  table_options:
                    transactions:
                      where:
                        to:
                        - "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48"
                        status:
                        - true
                      types:
                        value: uint256
                  binary_as: hex
        required: true
      responses:
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/JobCreated"
        "400":
          description: "`ADBC_BLOCK_BOUNDS_MULTI_NETWORK`, `ADBC_START_AFTER_END_BLOCK`,\
            \ `COLUMN_NOT_FOUND`, `END_BLOCK_UNRESOLVED`, `FINALITY_UNKNOWN`, `INVALID_BODY`,\
            \ `RETENTION_NOT_SUPPORTED`, `START_BLOCK_UNRESOLVED`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: "`DATASET_NOT_FOUND`, `PROVIDER_NOT_FOUND`, `TABLE_NOT_FOUND`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: "`ACTIVE_JOB_CONFLICT`, `ADBC_TABLE_IN_USE`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "413":
          description: '`BODY_TOO_LARGE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "415":
          description: '`UNSUPPORTED_MEDIA_TYPE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: "`CONTROL_DATABASE_UNAVAILABLE`, `SERVER_BUSY`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
    delete:
      tags:
      - Jobs
      summary: Delete finished jobs
      description: Their tables and positions stay.
      operationId: pruneJobs
      parameters:
      - name: status
        in: query
        description: "terminal, or a comma-separated list of completed, stopped and\
          \ fatal."
        required: false
        schema:
          type: string
          default: terminal
      responses:
        "204":
          description: No Content
        "400":
          description: '`INVALID_QUERY_PARAMETERS`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /jobs/dry-run:
    post:
      tags:
      - Jobs
      summary: "Show what an export would do, and write nothing"
      operationId: dryRunJob
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateJobRequest"
            examples:
              every table:
                value:
                  dataset_namespace: acme
                  dataset_name: eth_mainnet
                  version: latest
                  provider: warehouse
        required: true
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DryRunReport"
        "400":
          description: "`ADBC_BLOCK_BOUNDS_MULTI_NETWORK`, `ADBC_START_AFTER_END_BLOCK`,\
            \ `COLUMN_NOT_FOUND`, `END_BLOCK_UNRESOLVED`, `FINALITY_UNKNOWN`, `INVALID_BODY`,\
            \ `RETENTION_NOT_SUPPORTED`, `START_BLOCK_UNRESOLVED`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: "`DATASET_NOT_FOUND`, `PROVIDER_NOT_FOUND`, `TABLE_NOT_FOUND`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "413":
          description: '`BODY_TOO_LARGE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "415":
          description: '`UNSUPPORTED_MEDIA_TYPE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: "`CONTROL_DATABASE_UNAVAILABLE`, `SERVER_BUSY`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /jobs/{id}:
    get:
      tags:
      - Jobs
      summary: Get a job
      operationId: getJob
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
        "400":
          description: '`INVALID_JOB_ID`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`JOB_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
    delete:
      tags:
      - Jobs
      summary: Delete a finished job
      description: Its tables and their positions stay.
      operationId: deleteJob
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      responses:
        "204":
          description: No Content
        "400":
          description: '`INVALID_JOB_ID`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: '`JOB_CONFLICT`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /jobs/{id}/events:
    get:
      tags:
      - Jobs
      summary: "List a job's events, oldest first"
      description: About the last 1000 are kept.
      operationId: listJobEvents
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/JobEventList"
        "400":
          description: '`INVALID_JOB_ID`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`JOB_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /jobs/{id}/events/{event_id}:
    get:
      tags:
      - Jobs
      summary: Get one of a job's events
      operationId: getJobEvent
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      - name: event_id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/JobEvent"
        "400":
          description: '`INVALID_JOB_ID`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: "`EVENT_NOT_FOUND`, `JOB_NOT_FOUND`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /jobs/{id}/floor:
    post:
      tags:
      - Operations
      summary: Raise the floor of a job's tables past rows that were deleted by hand
      description: "Verify and repair then leave those blocks out. Deletes nothing:\
        \ the operation fails for a table that still has rows below the new floor.\
        \ The job may be running. Refused while another job writes the table."
      operationId: raiseJobFloor
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/FloorRequest"
      responses:
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OperationCreated"
        "400":
          description: "`INVALID_BODY`, `INVALID_JOB_ID`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: "`DATASET_NOT_FOUND`, `JOB_NOT_FOUND`, `PROVIDER_NOT_FOUND`,\
            \ `TABLE_NOT_FOUND`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: "`ADBC_TABLE_IN_USE`, `PROVIDER_CHANGED`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "413":
          description: '`BODY_TOO_LARGE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "415":
          description: '`UNSUPPORTED_MEDIA_TYPE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: "`CONTROL_DATABASE_UNAVAILABLE`, `SERVER_BUSY`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /jobs/{id}/history:
    get:
      tags:
      - Jobs
      summary: Get each table's lag and throughput over time
      operationId: getJobHistory
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/JobHistory"
        "400":
          description: '`INVALID_JOB_ID`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`JOB_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /jobs/{id}/progress:
    get:
      tags:
      - Jobs
      summary: Get each table's progress
      description: Sends nothing to the destination.
      operationId: getJobProgress
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/JobProgress"
        "400":
          description: '`INVALID_JOB_ID`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`JOB_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /jobs/{id}/repair:
    post:
      tags:
      - Operations
      summary: Rewrite the ranges that differ from the source
      description: "While the job runs, the repair takes turns with its microbatches.\
        \ Refused while another job writes the table."
      operationId: repairJob
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/OperationRequest"
            examples:
              a range of one table:
                value:
                  tables:
                  - logs
                  start_block: 24000050
                  end_block: 24000099
      responses:
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OperationCreated"
        "400":
          description: "`ADBC_START_AFTER_END_BLOCK`, `INVALID_BODY`, `INVALID_JOB_ID`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: "`DATASET_NOT_FOUND`, `JOB_NOT_FOUND`, `PROVIDER_NOT_FOUND`,\
            \ `TABLE_NOT_FOUND`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: "`ADBC_TABLE_IN_USE`, `PROVIDER_CHANGED`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "413":
          description: '`BODY_TOO_LARGE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "415":
          description: '`UNSUPPORTED_MEDIA_TYPE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: "`CONTROL_DATABASE_UNAVAILABLE`, `SERVER_BUSY`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /jobs/{id}/reset:
    post:
      tags:
      - Operations
      summary: Empty a job's tables and forget their positions
      description: "Views, grants and indexes stay, and abandoned rebuilds go. Refused\
        \ while any job writes the table."
      operationId: resetJob
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ResetRequest"
            examples:
              one table:
                value:
                  tables:
                  - logs
      responses:
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OperationCreated"
        "400":
          description: "`INVALID_BODY`, `INVALID_JOB_ID`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: "`DATASET_NOT_FOUND`, `JOB_NOT_FOUND`, `PROVIDER_NOT_FOUND`,\
            \ `TABLE_NOT_FOUND`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: "`ADBC_TABLE_IN_USE`, `PROVIDER_CHANGED`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "413":
          description: '`BODY_TOO_LARGE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "415":
          description: '`UNSUPPORTED_MEDIA_TYPE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: "`CONTROL_DATABASE_UNAVAILABLE`, `SERVER_BUSY`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /jobs/{id}/stop:
    put:
      tags:
      - Jobs
      summary: Stop a job
      description: "Returns at once. When the job's status is STOPPED, it writes nothing\
        \ more. Stopping a finished job changes nothing."
      operationId: stopJob
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      - name: force
        in: query
        description: Ends it without waiting until its last worker is fenced in the
          destination. Only for a destination that is gone for good.
        required: false
        schema:
          type: boolean
          default: false
      responses:
        "200":
          description: OK
        "400":
          description: "`INVALID_JOB_ID`, `INVALID_QUERY_PARAMETERS`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`JOB_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /jobs/{id}/targets:
    get:
      tags:
      - Operations
      summary: Get the tables that a reset of the job would empty
      description: Sends nothing to the destination.
      operationId: getJobTargets
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/JobTargets"
        "400":
          description: '`INVALID_JOB_ID`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: "`JOB_NOT_FOUND`, `PROVIDER_NOT_FOUND`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /jobs/{id}/verify:
    post:
      tags:
      - Operations
      summary: Compare a job's tables with their source
      description: Only reads. The job may be running.
      operationId: verifyJob
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/OperationRequest"
            examples:
              every table:
                value: {}
              a range of one table:
                value:
                  tables:
                  - logs
                  start_block: 24000050
                  end_block: 24000099
      responses:
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OperationCreated"
        "400":
          description: "`ADBC_START_AFTER_END_BLOCK`, `INVALID_BODY`, `INVALID_JOB_ID`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: "`DATASET_NOT_FOUND`, `JOB_NOT_FOUND`, `PROVIDER_NOT_FOUND`,\
            \ `TABLE_NOT_FOUND`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: '`PROVIDER_CHANGED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "413":
          description: '`BODY_TOO_LARGE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "415":
          description: '`UNSUPPORTED_MEDIA_TYPE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: "`CONTROL_DATABASE_UNAVAILABLE`, `SERVER_BUSY`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /operations:
    get:
      tags:
      - Operations
      summary: "List operations, newest first"
      operationId: listOperations
      parameters:
      - name: job_id
        in: query
        required: false
        schema:
          type: integer
          format: int64
          nullable: true
      - name: status
        in: query
        description: "active, terminal, all, or a comma-separated list of statuses."
        required: false
        schema:
          type: string
          default: all
      - name: limit
        in: query
        description: At most 1000.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
      - name: last_operation_id
        in: query
        required: false
        schema:
          type: integer
          format: int64
          nullable: true
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OperationList"
        "400":
          description: "`INVALID_QUERY_PARAMETERS`, `LIMIT_INVALID`, `LIMIT_TOO_LARGE`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /operations/{id}:
    get:
      tags:
      - Operations
      summary: "Get an operation, with its progress and findings"
      operationId: getOperation
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Operation"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`OPERATION_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /operations/{id}/stop:
    put:
      tags:
      - Operations
      summary: Stop an operation
      description: Ranges that a repair has already rewritten are kept.
      operationId: stopOperation
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      - name: force
        in: query
        description: Ends it without waiting until its last worker is fenced in the
          destination. Only for a destination that is gone for good.
        required: false
        schema:
          type: boolean
          default: false
      responses:
        "200":
          description: OK
        "400":
          description: '`INVALID_QUERY_PARAMETERS`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`OPERATION_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /problems:
    get:
      tags:
      - Problems
      summary: List what is wrong
      description: "The worst first. A problem belongs to a destination table, and\
        \ ends when any later job or operation has mended that table."
      operationId: listProblems
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProblemList"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /problems/{id}:
    delete:
      tags:
      - Problems
      summary: Dismiss a problem
      description: For a failure or a difference of a table that you have given up.
      operationId: dismissProblem
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      responses:
        "204":
          description: No Content
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`PROBLEM_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: '`PROBLEM_ONGOING`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /providers:
    get:
      tags:
      - Providers
      summary: List providers
      operationId: listProviders
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProviderList"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
    post:
      tags:
      - Providers
      summary: Register a provider
      description: Does not contact the destination. Repeating the same request changes
        nothing.
      operationId: registerProvider
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Provider"
            examples:
              postgres:
                value:
                  name: warehouse
                  kind: postgres
                  url: postgresql://loader:change-me@db:5432/chain
                  data_schema: eth
              snowflake:
                value:
                  name: analytics
                  kind: snowflake
                  account: myorg-myaccount
                  user: LOADER
                  warehouse: LOADING
                  database: CHAIN
                  data_schema: ETH
                  private_key: "${file:snowflake.p8}"
        required: true
      responses:
        "201":
          description: Created
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Provider"
        "400":
          description: "`INVALID_BODY`, `SECRET_NOT_ALLOWED`, `SECRET_UNAVAILABLE`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: '`PROVIDER_EXISTS`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "413":
          description: '`BODY_TOO_LARGE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "415":
          description: '`UNSUPPORTED_MEDIA_TYPE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: "`CONTROL_DATABASE_UNAVAILABLE`, `SERVER_BUSY`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /providers/dry-run:
    post:
      tags:
      - Providers
      summary: Test a provider without registering it
      description: "Refuses the settings that registering would refuse, and then runs\
        \ the provider's test. A registered provider of the same name plays no part."
      operationId: dryRunProvider
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Provider"
        required: true
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProviderTest"
        "400":
          description: "`INVALID_BODY`, `SECRET_NOT_ALLOWED`, `SECRET_UNAVAILABLE`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "413":
          description: '`BODY_TOO_LARGE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "415":
          description: '`UNSUPPORTED_MEDIA_TYPE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: "`CONTROL_DATABASE_UNAVAILABLE`, `SERVER_BUSY`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /providers/{name}:
    get:
      tags:
      - Providers
      summary: "Get a provider, without its secrets"
      operationId: getProvider
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Provider"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`PROVIDER_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
    put:
      tags:
      - Providers
      summary: Register or replace a provider
      description: "Running jobs use new credentials from their next connection on.\
        \ While a job is active, the server, the database and the schemas cannot change."
      operationId: replaceProvider
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Provider"
            examples:
              password from a mounted file:
                value:
                  name: warehouse
                  kind: postgres
                  url: postgresql://loader@db:5432/chain
                  password: "${file:warehouse-password}"
                  data_schema: eth
        required: true
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Provider"
        "400":
          description: "`INVALID_BODY`, `SECRET_NOT_ALLOWED`, `SECRET_UNAVAILABLE`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: '`PROVIDER_IN_USE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "413":
          description: '`BODY_TOO_LARGE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "415":
          description: '`UNSUPPORTED_MEDIA_TYPE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: "`CONTROL_DATABASE_UNAVAILABLE`, `SERVER_BUSY`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
    delete:
      tags:
      - Providers
      summary: Delete a provider
      description: Exported tables and their state stay in the destination.
      operationId: deleteProvider
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`PROVIDER_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: '`PROVIDER_IN_USE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /providers/{name}/test:
    post:
      tags:
      - Providers
      summary: Test a provider's connection and grants
      description: "Runs on the controller and leaves nothing behind. A failed check\
        \ is a result, not an error."
      operationId: testProvider
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProviderTest"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`PROVIDER_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "409":
          description: '`DEFINITION_UNREADABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /readyz:
    get:
      tags:
      - Service
      summary: Check that the process has started and reaches the control database
      operationId: getReadiness
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
        "503":
          description: "`CONTROL_DATABASE_UNAVAILABLE`, `NOT_READY`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
      security: []
  /session:
    get:
      tags:
      - Service
      summary: Get the kind of authentication and the caller's rights
      description: "Needs no token, but refuses one that is not valid."
      operationId: getSession
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Session"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /workers:
    get:
      tags:
      - Workers
      summary: List workers
      description: One that died is listed for an hour.
      operationId: listWorkers
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/WorkerList"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
  /workers/{id}:
    get:
      tags:
      - Workers
      summary: Get a worker
      operationId: getWorker
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Worker"
        "401":
          description: '`UNAUTHENTICATED`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "403":
          description: '`FORBIDDEN`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "404":
          description: '`WORKER_NOT_FOUND`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
        "503":
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
components:
  schemas:
    ApiError:
      required:
      - error_code
      - error_message
      type: object
      properties:
        error_code:
          type: string
          description: A permanent name to branch on.
          example: INVALID_BODY
        error_message:
          type: string
          description: "The cause and the next step, for people."
          example: Unknown field start_blok.
      description: "Why a request was refused, or why a table is not advancing."
    AuthMode:
      type: string
      description: "Under oidc, any configured tokens work too."
      enum:
      - none
      - token
      - oidc
    BinaryAs:
      type: string
      enum:
      - bytes
      - hex
    BlockDifference:
      required:
      - duplicate
      - end_block
      - missing
      - start_block
      - unexpected
      type: object
      properties:
        start_block:
          type: integer
          format: int64
          example: 7
        end_block:
          type: integer
          format: int64
          example: 7
        missing:
          type: integer
          description: Source rows that the table lacks.
          format: int64
        duplicate:
          type: integer
          description: Copies of a source row beyond the number that the source has.
          format: int64
          example: 3
        unexpected:
          type: integer
          description: Rows that the source does not have at all.
          format: int64
    BlocksNotCompared:
      required:
      - end_block
      - message
      - reason
      - start_block
      type: object
      properties:
        start_block:
          type: integer
          format: int64
        end_block:
          type: integer
          format: int64
        reason:
          $ref: "#/components/schemas/Reason"
        message:
          type: string
    ColumnType:
      type: string
      enum:
      - uint256
      - hex
    ConnectorKind:
      required:
      - kind
      - settings
      type: object
      properties:
        kind:
          type: string
          example: postgres
        settings:
          type: array
          items:
            $ref: "#/components/schemas/ConnectorSetting"
    ConnectorList:
      required:
      - providers
      - sources
      type: object
      properties:
        providers:
          type: array
          items:
            $ref: "#/components/schemas/ConnectorKind"
        sources:
          type: array
          items:
            $ref: "#/components/schemas/ConnectorKind"
    ConnectorSetting:
      required:
      - certificates
      - description
      - example
      - name
      - required
      - secret
      - type
      type: object
      properties:
        name:
          type: string
          example: url
        type:
          type: string
          description: "string, integer, number, boolean, or an array or object of\
            \ strings."
          example: string
        required:
          type: boolean
        secret:
          type: boolean
          description: "Whether replies mask it, or the password in it."
        certificates:
          type: boolean
          description: "Whether it holds PEM certificates, and so several lines."
        description:
          type: string
          description: May be empty.
        example:
          type: string
          description: May be empty.
    Contract:
      required:
      - abi
      type: object
      properties:
        abi:
          description: "A JSON array, a Hardhat or Foundry artifact, Etherscan's reply\
            \ or readable declarations; any of those as text; or a list of several,\
            \ as for a proxy."
        addresses:
          type: array
          description: "With neither these nor a factory, the logs of every address\
            \ count."
          nullable: true
          items:
            type: string
        start_block:
          maximum: 999999999999999999
          minimum: 0
          type: integer
          description: "No earlier log counts, also of the factory."
          format: int64
          nullable: true
        events:
          type: array
          description: "Names or signatures. Default: all that are not anonymous."
          nullable: true
          items:
            type: string
        source_table:
          type: string
          description: "The dataset's table of logs. Default: logs, or its only table."
          nullable: true
        factory:
          nullable: true
          allOf:
          - $ref: "#/components/schemas/Factory"
      description: "A contract whose events are decoded, each into a table named <contract>_<event>."
    ContractPreview:
      required:
      - events
      type: object
      properties:
        events:
          type: array
          description: "Every event of the ABIs, chosen or not."
          items:
            $ref: "#/components/schemas/EventPreview"
    ContractPreviewRequest:
      required:
      - contracts
      type: object
      properties:
        contracts:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/Contract"
          description: As in a job. Only abi and events count here.
    CreateJobRequest:
      required:
      - dataset_name
      - dataset_namespace
      - provider
      type: object
      properties:
        kind:
          pattern: adbc
          type: string
          nullable: true
          example: adbc
          enum:
          - adbc
        dataset_namespace:
          type: string
          example: acme
        dataset_name:
          type: string
          example: eth_mainnet
        manifest_hash:
          type: string
          description: The dataset version by its hash. Give this or version.
          nullable: true
        version:
          type: string
          description: "The dataset version, or latest."
          nullable: true
          example: 1.0.0
        provider:
          type: string
          example: warehouse
        tables:
          type: array
          description: "All of the dataset's tables if absent or empty, but none of\
            \ them if there are contracts."
          nullable: true
          example:
          - blocks
          items:
            type: string
        table_options:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/TableOptions"
          description: Options by source table.
          nullable: true
        start_block:
          description: "The first block: a number, or one of the strings \"123\",\
            \ \"latest\" and \"-1000\" (that far behind the head when the job is created).\
            \ Ignored for a table that already has a position."
          nullable: true
        end_block:
          type: string
          description: "The last block, inclusive: a number, or one of the strings\
            \ \"123\", \"latest\" and \"-100\" (that far behind each table's head\
            \ when the job is created). If absent, the job follows the source for\
            \ ever."
          nullable: true
          example: "24000099"
        reorg_policy:
          description: "What happens to the rows of replaced blocks. Default: replace."
          nullable: true
          allOf:
          - $ref: "#/components/schemas/ReorgPolicy"
        state_heartbeat_secs:
          maximum: 31536000
          minimum: 0
          type: integer
          description: "Under append, how often the position is saved while blocks\
            \ have no rows. Default: 10, or the commit interval if that is longer."
          format: int64
          nullable: true
        confirmations:
          description: "How many blocks to stay behind the source's head: a number\
            \ or, for a node, one of the strings \"safe\" and \"finalized\". Default:\
            \ 0."
          nullable: true
        commit_interval_secs:
          maximum: 31536000
          minimum: 0
          type: integer
          description: "The least time between two commits of a table that has caught\
            \ up. Default: the destination's."
          format: int64
          nullable: true
        max_reorg_depth:
          maximum: 1000000
          minimum: 0
          type: integer
          description: "A deeper reorg stops the table. Default: 10000."
          format: int64
          nullable: true
        max_streams:
          maximum: 16
          minimum: 0
          type: integer
          description: "How many microbatches of a table's backfill may load at once.\
            \ Default: 0, which begins with 2 and, on PostgreSQL, adds more while\
            \ they raise the throughput."
          format: int32
          nullable: true
        max_rows_per_second:
          minimum: 0
          type: integer
          description: "A throttle on each table. Default: 0, which is none."
          format: int64
          nullable: true
        on_version_change:
          description: "For a table filled from another version of the dataset: refuse\
            \ (default), continue with columns added or widened, or rebuild beside\
            \ it and switch over."
          nullable: true
          allOf:
          - $ref: "#/components/schemas/OnVersionChange"
        allow_shrink:
          type: boolean
          description: "Lets a rebuild switch to a table that lacks blocks which the\
            \ old one has rows of. The dry run lists them. Default: false."
          nullable: true
        contracts:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/Contract"
          description: "Contracts whose events are decoded into tables, by a name\
            \ of your choice."
          nullable: true
        binary_as:
          description: "How binary columns are exported: as bytes (default), or as\
            \ lower-case 0x text."
          nullable: true
          allOf:
          - $ref: "#/components/schemas/BinaryAs"
        verify_every_secs:
          maximum: 31536000
          minimum: 1
          type: integer
          description: "Verifies the tables that have caught up this often. Each verify\
            \ reads all of them again, which costs calls at a node and credits on\
            \ Snowflake. Default: never."
          format: int64
          nullable: true
        retain_blocks:
          maximum: 999999999999999999
          minimum: 1
          type: integer
          description: "Keeps this many of the newest blocks, and removes older rows.\
            \ Default: all."
          format: int64
          nullable: true
        retain_days:
          maximum: 36500
          minimum: 1
          type: integer
          description: "Keeps the blocks of this many days, and removes older rows.\
            \ Default: all."
          format: int64
          nullable: true
      description: An export of some tables of one dataset through one provider.
    Dataset:
      required:
      - manifest_hash
      - name
      - namespace
      - revisions
      - source
      - tables
      - version
      type: object
      properties:
        namespace:
          type: string
          example: acme
        name:
          type: string
          example: eth_mainnet
        version:
          type: string
          example: 1.0.0
        manifest_hash:
          type: string
          description: "Amp's hash of the manifest, or else one of the name, version\
            \ and kind."
          example: 429dc6fc6e9bb3098ddb7e58be857f5f8e00e6f049001cd9ffa7609bdb9597be
        source:
          $ref: "#/components/schemas/DatasetSource"
        start_block:
          type: integer
          description: The manifest's first block.
          format: int64
          nullable: true
        tables:
          type: array
          description: The tables seen so far. Creating a job looks for new ones.
          items:
            type: string
        revisions:
          type: object
          additionalProperties:
            type: string
          description: The pinned revision folder of each table that has one.
        contents:
          description: Only in the reply to a registration.
          nullable: true
          allOf:
          - $ref: "#/components/schemas/DatasetContents"
    DatasetContents:
      required:
      - empty
      - passed_over
      - tables
      - warnings
      type: object
      properties:
        tables:
          type: array
          items:
            type: string
        empty:
          type: boolean
          description: Whether the location has no data file yet.
        passed_over:
          type: array
          description: "The files that no table reads, by reason. Hidden folders are\
            \ not searched."
          items:
            $ref: "#/components/schemas/PassedOverFiles"
        warnings:
          type: array
          description: What would stop or delay the export of a table.
          items:
            type: string
    DatasetList:
      required:
      - datasets
      type: object
      properties:
        datasets:
          type: array
          items:
            $ref: "#/components/schemas/DatasetSummary"
    DatasetPreview:
      required:
      - contents
      - kind
      - tables
      type: object
      properties:
        kind:
          type: string
          description: The kind of source that it would be registered as.
          example: amp
        contents:
          $ref: "#/components/schemas/DatasetContents"
        tables:
          type: array
          items:
            $ref: "#/components/schemas/PreviewedTable"
    DatasetRegistration:
      required:
      - name
      - namespace
      - source
      - version
      type: object
      properties:
        namespace:
          type: string
          description: "Lower-case letters, digits and _."
          example: acme
        name:
          type: string
          description: "Lower-case letters, digits and _, not starting with a digit."
          example: eth_mainnet
        version:
          type: string
          description: A semantic version.
          example: 1.0.0
        source:
          $ref: "#/components/schemas/DatasetSource"
        manifest:
          type: object
          additionalProperties: true
          description: An Amp manifest.
          nullable: true
        revisions:
          type: object
          additionalProperties:
            type: string
          description: "amp. The revision folder to pin, by table. Default: the one\
            \ with the greatest name."
          nullable: true
    DatasetSource:
      type: object
      properties:
        kind:
          description: "Default: what the other fields or the files show. Replies\
            \ always have it."
          nullable: true
          allOf:
          - $ref: "#/components/schemas/SourceKind"
        location:
          type: string
          description: "amp, required. The folder or s3:// prefix that holds one folder\
            \ per table. parquet, required. A folder or s3:// prefix with one folder\
            \ or one file per table, one table's folder, or one file."
          nullable: true
          example: /data/acme/eth_mainnet
        anonymous:
          type: boolean
          description: amp and parquet. With an s3:// location. Reads a public bucket
            without AWS credentials.
          nullable: true
        requester_pays:
          type: boolean
          description: amp and parquet. With an s3:// location. Charges requests and
            transfer to the service's AWS account.
          nullable: true
        admin_url:
          type: string
          description: "amp and flight. A running Amp's admin API, which gives the\
            \ manifest hash, the tables, the start block and the active revisions."
          nullable: true
        admin_token:
          type: string
          description: "amp and flight, secret. With admin_url. A bearer token."
          nullable: true
        dataset:
          type: string
          description: "amp and flight. The dataset's namespace/name@revision in Amp,\
            \ if it differs. Kind amp needs admin_url too."
          nullable: true
        block_column:
          type: string
          description: "parquet. The block number's column, in every table that has\
            \ it. Default: _block_num, block_number, block_num, or in a table of blocks,\
            \ number."
          nullable: true
        block_columns:
          type: object
          additionalProperties:
            type: string
          description: "parquet. The block number's column, by table. It comes before\
            \ block_column."
          nullable: true
        url:
          type: string
          description: "flight, required. grpc://host:port or grpc+tls://host:port.\
            \ rpc, required, secret. The node's https://, http://, wss:// or ws://\
            \ URL."
          nullable: true
        tables:
          type: array
          description: "flight. The tables to offer, unless admin_url or a manifest\
            \ names them."
          nullable: true
          items:
            type: string
        token:
          type: string
          description: "flight, secret. A bearer token."
          nullable: true
        ca_certificate:
          type: string
          description: flight. The PEM text of the certificates that the server's
            must chain to.
          nullable: true
        max_message_mb:
          type: integer
          description: "flight. The largest message to accept, in MiB. Default: 128."
          format: int32
          nullable: true
        fallback_urls:
          type: array
          description: "rpc, secret. Other nodes of the same chain, tried in order\
            \ while the first fails."
          nullable: true
          items:
            type: string
        max_requests_per_second:
          type: number
          description: "rpc. For each URL and worker. Each call in a batch counts.\
            \ Default: learned from refusals."
          format: double
          nullable: true
      description: "Where a dataset's rows are. The secret fields may hold ${VARIABLE}\
        \ or ${file:NAME}. Replies show a literal secret as ********."
    DatasetSummary:
      required:
      - latest_version
      - name
      - namespace
      - source
      - tables
      - versions
      type: object
      properties:
        namespace:
          type: string
          example: acme
        name:
          type: string
          example: eth_mainnet
        versions:
          type: array
          description: Highest first.
          items:
            type: string
        latest_version:
          type: string
          example: 1.0.0
        source:
          $ref: "#/components/schemas/DatasetSource"
        tables:
          type: array
          description: The latest version's tables that have been seen so far.
          items:
            type: string
    DatasetVersion:
      required:
      - created_at
      - manifest_hash
      - updated_at
      - version
      type: object
      properties:
        version:
          type: string
          example: 1.0.0
        manifest_hash:
          type: string
          example: 429dc6fc6e9bb3098ddb7e58be857f5f8e00e6f049001cd9ffa7609bdb9597be
        created_at:
          type: string
          format: date-time
        updated_at:
          type: string
          format: date-time
    DatasetVersionList:
      required:
      - name
      - namespace
      - special_tags
      - versions
      type: object
      properties:
        namespace:
          type: string
          example: acme
        name:
          type: string
          example: eth_mainnet
        versions:
          type: array
          description: Highest first.
          items:
            $ref: "#/components/schemas/DatasetVersion"
        special_tags:
          $ref: "#/components/schemas/SpecialTags"
    DroppedBlocks:
      required:
      - cause
      - end_block
      - start_block
      type: object
      properties:
        start_block:
          type: integer
          format: int64
        end_block:
          type: integer
          format: int64
        cause:
          type: string
          example: the source begins at block 200
    DryRunReport:
      required:
      - runnable
      - tables
      type: object
      properties:
        runnable:
          type: boolean
          description: Whether no table has an error.
        tables:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/TableDryRun"
        estimated_calls:
          type: object
          additionalProperties:
            type: integer
            format: int64
          description: "Calls to a node by method, to bring all tables up to date.\
            \ Absent for other sources."
          nullable: true
    EventColumn:
      required:
      - name
      type: object
      properties:
        name:
          type: string
          example: value
        abi_type:
          type: string
          description: Absent for the columns that every event table has.
          nullable: true
          example: uint256
    EventPreview:
      required:
      - anonymous
      - chosen
      - columns
      - contract
      - declaration
      - name
      - table
      type: object
      properties:
        contract:
          type: string
          example: usdc
        name:
          type: string
          example: Transfer
        declaration:
          type: string
          description: With its parameters' names. A contract's events may name it
            so.
        anonymous:
          type: boolean
        chosen:
          type: boolean
          description: "Whether the contract, as given, would export it."
        table:
          type: string
          example: usdc_transfer
        columns:
          type: array
          items:
            $ref: "#/components/schemas/EventColumn"
    Export:
      required:
      - created_at
      - job_id
      - job_status
      - name
      - paused
      - updated_at
      type: object
      properties:
        name:
          type: string
          example: usdc
        job_id:
          type: integer
          description: "Its newest job, which has its progress and events."
          format: int64
          example: 1
        job_status:
          $ref: "#/components/schemas/JobStatus"
        paused:
          type: boolean
        request:
          description: The body of the last PUT. Absent if a later release stored
            one that this cannot read.
          nullable: true
          allOf:
          - $ref: "#/components/schemas/CreateJobRequest"
        created_at:
          type: string
          format: date-time
        updated_at:
          type: string
          format: date-time
    ExportChange:
      required:
      - changed
      - job_id
      - name
      - paused
      type: object
      properties:
        name:
          type: string
          example: usdc
        job_id:
          type: integer
          format: int64
          example: 1
        paused:
          type: boolean
        changed:
          type: boolean
          description: False if the export already was as asked.
    ExportList:
      required:
      - exports
      type: object
      properties:
        exports:
          type: array
          items:
            $ref: "#/components/schemas/Export"
    ExportPlan:
      required:
      - changed
      - dry_run
      - name
      - paused
      - tables_left
      type: object
      properties:
        name:
          type: string
          example: usdc
        job_id:
          type: integer
          description: The export's newest job. Absent if the export would be created.
          format: int64
          nullable: true
        paused:
          type: boolean
        changed:
          type: boolean
          description: Whether the PUT would change anything.
        tables_left:
          type: array
          description: Tables that the export would no longer write. They stay in
            the destination.
          items:
            type: string
        dry_run:
          $ref: "#/components/schemas/DryRunReport"
    Factory:
      required:
      - address
      - event
      - parameter
      type: object
      properties:
        address:
          type: string
        event:
          description: "The announcing event, or an ABI in which only that event has\
            \ the parameter."
        parameter:
          type: string
          description: "Its parameter that holds an address, or a list of them."
      description: A contract that announces the addresses to follow.
    FloorRequest:
      type: object
      properties:
        tables:
          type: array
          description: All of the job's tables if absent or empty.
          nullable: true
          example:
          - logs
          items:
            type: string
        block:
          maximum: 999999999999999999
          minimum: 0
          type: integer
          description: "The new floor. Default: for each table, right after the rows\
            \ that were deleted."
          format: int64
          nullable: true
    Health:
      required:
      - status
      type: object
      properties:
        status:
          type: string
          example: ok
    Job:
      required:
      - created_at
      - created_by
      - descriptor
      - id
      - status
      - updated_at
      type: object
      properties:
        id:
          type: integer
          format: int64
          example: 1
        export:
          type: string
          description: The named export that it is or was part of.
          nullable: true
        status:
          $ref: "#/components/schemas/JobStatus"
        created_at:
          type: string
          format: date-time
        updated_at:
          type: string
          format: date-time
        created_by:
          type: string
        descriptor:
          $ref: "#/components/schemas/JobDescriptor"
        error:
          description: Set if this release cannot read the job. The descriptor is
            then incomplete.
          nullable: true
          allOf:
          - $ref: "#/components/schemas/ApiError"
    JobCreated:
      required:
      - job_id
      type: object
      properties:
        job_id:
          type: integer
          format: int64
          example: 1
    JobDescriptor:
      required:
      - allow_shrink
      - confirmations
      - dataset_name
      - dataset_namespace
      - kind
      - manifest_hash
      - max_reorg_depth
      - max_rows_per_second
      - max_streams
      - on_version_change
      - provider
      - reorg_policy
      - table_options
      - tables
      type: object
      properties:
        kind:
          type: string
        dataset_namespace:
          type: string
        dataset_name:
          type: string
        version:
          type: string
          nullable: true
        manifest_hash:
          type: string
        provider:
          type: string
        tables:
          type: array
          items:
            type: string
        table_options:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/TableOptions"
        start_block:
          type: integer
          description: "For a start relative to the head, the block that it came to."
          format: int64
          nullable: true
        end_block:
          type: string
          description: As requested. Progress gives each table's block.
          nullable: true
        reorg_policy:
          $ref: "#/components/schemas/ReorgPolicy"
        state_heartbeat_secs:
          type: integer
          format: int64
          nullable: true
        confirmations:
          description: "A number of blocks, or one of the strings \"safe\" and \"\
            finalized\"."
        commit_interval_secs:
          type: integer
          format: int64
          nullable: true
        max_reorg_depth:
          type: integer
          format: int64
        max_streams:
          type: integer
          format: int32
        max_rows_per_second:
          type: integer
          format: int64
        on_version_change:
          $ref: "#/components/schemas/OnVersionChange"
        allow_shrink:
          type: boolean
        contracts:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/Contract"
          nullable: true
        binary_as:
          nullable: true
          allOf:
          - $ref: "#/components/schemas/BinaryAs"
        verify_every_secs:
          type: integer
          format: int64
          nullable: true
        retain_blocks:
          type: integer
          format: int64
          nullable: true
        retain_days:
          type: integer
          format: int64
          nullable: true
      description: "The job's request, with its dataset version, tables and defaults\
        \ filled in."
    JobEvent:
      required:
      - created_at
      - event_type
      - id
      type: object
      properties:
        id:
          type: integer
          format: int64
        created_at:
          type: string
          format: date-time
        event_type:
          type: string
          description: "A job status, or TABLE_RETRYING, TABLE_FAILED, TABLE_COMPLETED,\
            \ TAKEOVER, REORG, SWITCHED, INDEX, OPERATION, STOP_FORCED, PROBLEM_BEGAN\
            \ or PROBLEM_ENDED."
          example: REORG
        node_id:
          type: string
          description: The worker that reported it.
          nullable: true
        actor:
          type: string
          description: Who asked for it.
          nullable: true
        table:
          type: string
          nullable: true
        message:
          type: string
          nullable: true
        error_code:
          type: string
          nullable: true
        reorg:
          nullable: true
          allOf:
          - $ref: "#/components/schemas/Reorg"
    JobEventList:
      required:
      - events
      - job_id
      type: object
      properties:
        job_id:
          type: integer
          format: int64
        events:
          type: array
          items:
            $ref: "#/components/schemas/JobEvent"
    JobHistory:
      required:
      - job_id
      - tables
      type: object
      properties:
        job_id:
          type: integer
          format: int64
        tables:
          type: object
          additionalProperties:
            type: array
            items:
              $ref: "#/components/schemas/ProgressSample"
      description: "Each table's last half hour, oldest first, about five seconds\
        \ apart. Nothing is sampled while nothing changes, so a sample holds until\
        \ the next."
    JobList:
      required:
      - jobs
      type: object
      properties:
        jobs:
          type: array
          items:
            $ref: "#/components/schemas/Job"
        next_cursor:
          type: integer
          description: The last_job_id for the next page. Absent only on an empty
            page.
          format: int64
          nullable: true
    JobProgress:
      required:
      - job_id
      - job_status
      - tables
      type: object
      properties:
        job_id:
          type: integer
          format: int64
          example: 1
        job_status:
          $ref: "#/components/schemas/JobStatus"
        tables:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/TableProgress"
        calls:
          type: object
          additionalProperties:
            type: integer
            format: int64
          description: "Calls to a node by method, for all tables. Absent for other\
            \ sources."
          nullable: true
    JobStatus:
      type: string
      enum:
      - SCHEDULED
      - RUNNING
      - ERROR
      - STOP_REQUESTED
      - STOPPING
      - STOPPED
      - COMPLETED
      - FATAL
    JobTarget:
      required:
      - name
      type: object
      properties:
        name:
          type: string
          description: "The table in the destination, with its schema."
          example: eth.blocks
        last_written_by_job:
          type: integer
          description: "The newest job that wrote rows into it, of those that have\
            \ not been deleted."
          format: int64
          nullable: true
    JobTargets:
      required:
      - job_id
      - provider
      - tables
      type: object
      properties:
        job_id:
          type: integer
          format: int64
          example: 1
        provider:
          type: string
        tables:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/JobTarget"
    OnVersionChange:
      type: string
      enum:
      - refuse
      - continue
      - rebuild
    Operation:
      required:
      - created_at
      - created_by
      - id
      - job_id
      - kind
      - status
      - tables
      - updated_at
      type: object
      properties:
        id:
          type: integer
          format: int64
          example: 2
        job_id:
          type: integer
          format: int64
          example: 1
        kind:
          $ref: "#/components/schemas/OperationKind"
        status:
          $ref: "#/components/schemas/JobStatus"
        created_at:
          type: string
          format: date-time
        updated_at:
          type: string
          format: date-time
        created_by:
          type: string
        tables:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/TableReport"
        calls:
          type: object
          additionalProperties:
            type: integer
            format: int64
          description: "Calls to a node by method, for all tables. Absent for other\
            \ sources."
          nullable: true
    OperationCreated:
      required:
      - operation_id
      type: object
      properties:
        operation_id:
          type: integer
          format: int64
          example: 2
    OperationKind:
      type: string
      enum:
      - verify
      - repair
      - reset
      - floor
      - unknown
    OperationList:
      required:
      - operations
      type: object
      properties:
        operations:
          type: array
          items:
            $ref: "#/components/schemas/Operation"
        next_cursor:
          type: integer
          description: The last_operation_id for the next page. Absent only on an
            empty page.
          format: int64
          nullable: true
    OperationRequest:
      type: object
      properties:
        tables:
          type: array
          description: All of the job's tables if absent or empty.
          nullable: true
          example:
          - logs
          items:
            type: string
        start_block:
          maximum: 999999999999999999
          minimum: 0
          type: integer
          description: "Default: the table's floor. A repair from an earlier block\
            \ backfills that history, as far as retention keeps it."
          format: int64
          nullable: true
        end_block:
          maximum: 999999999999999999
          minimum: 0
          type: integer
          description: "Inclusive. Default: the table's position, and any rows past\
            \ it."
          format: int64
          nullable: true
    PassedOverFiles:
      required:
      - count
      - files
      - reason
      type: object
      properties:
        reason:
          type: string
          example: not named like a Parquet file
        count:
          type: integer
          format: int64
          example: 1
        files:
          type: array
          description: "The first 20, by their paths below the location."
          items:
            type: string
    PreviewedColumn:
      required:
      - name
      - type
      type: object
      properties:
        name:
          type: string
          example: _block_num
        type:
          type: string
          description: "The source's type, not the destination's."
          example: uint64
    PreviewedTable:
      required:
      - columns
      - name
      type: object
      properties:
        name:
          type: string
          example: logs
        first_block:
          type: integer
          format: int64
          nullable: true
        last_block:
          type: integer
          format: int64
          nullable: true
        columns:
          type: array
          description: "Empty if the table has no block yet, or cannot be read."
          items:
            $ref: "#/components/schemas/PreviewedColumn"
        error:
          description: "Why it cannot be read, or what hides its later blocks."
          nullable: true
          allOf:
          - $ref: "#/components/schemas/ApiError"
    Problem:
      required:
      - code
      - dismissible
      - id
      - message
      - severity
      - since
      - title
      type: object
      properties:
        id:
          type: integer
          description: The same from its beginning to its end.
          format: int64
          example: 1
        code:
          type: string
          description: "The table's error code, where it has one."
          example: SOURCE_GAP
        severity:
          type: string
          description: "One of critical, warning and info."
          example: warning
        title:
          type: string
          description: A few words for people.
          example: Held up
        export:
          type: string
          description: Null for a job without a name.
          nullable: true
        job_id:
          type: integer
          description: "Null if the job has been deleted, or the problem is the installation's."
          format: int64
          nullable: true
        operation_id:
          type: integer
          description: The operation that has it or found it.
          format: int64
          nullable: true
        table:
          type: string
          description: Null for a problem of the installation.
          nullable: true
        message:
          type: string
          description: The cause and the next step.
        since:
          type: string
          format: date-time
        dismissible:
          type: boolean
          description: "Whether it stays until it is mended or dismissed, whatever\
            \ becomes of its job."
      description: Something that is wrong now.
    ProblemList:
      required:
      - problems
      type: object
      properties:
        problems:
          type: array
          items:
            $ref: "#/components/schemas/Problem"
    ProgressSample:
      required:
      - at
      - rows_per_second
      - rows_written
      type: object
      properties:
        at:
          type: string
          format: date-time
        current_block:
          type: integer
          format: int64
          nullable: true
        blocks_behind:
          type: integer
          format: int64
          nullable: true
        rows_written:
          type: integer
          format: int64
        rows_per_second:
          type: number
          format: double
    Provider:
      required:
      - data_schema
      - kind
      - name
      type: object
      properties:
        name:
          type: string
          description: "Lower-case letters, digits and _, not starting with a digit."
          example: warehouse
        kind:
          $ref: "#/components/schemas/ProviderKind"
        data_schema:
          type: string
          description: "The schema of the exported tables, created if missing."
          example: eth
        state_schema:
          type: string
          description: "The schema of the export state, created if missing. Default:\
            \ amp."
          nullable: true
          example: amp
        max_connections:
          maximum: 256
          minimum: 2
          type: integer
          description: How many connections one process opens at most.
          format: int32
          nullable: true
        url:
          type: string
          description: "postgres, required. The user, the server and the database,\
            \ with or without the password."
          nullable: true
          example: postgresql://loader@db:5432/chain
        password:
          type: string
          description: "postgres, secret. Takes the place of the URL's password."
          nullable: true
        ca_certificate:
          type: string
          description: postgres. The PEM text of the certificates that the server's
            must chain to.
          nullable: true
        account:
          type: string
          description: "snowflake, required. An account identifier such as myorg-myaccount."
          nullable: true
        user:
          type: string
          description: "snowflake, required."
          nullable: true
        role:
          type: string
          description: "snowflake. Default: the user's default role."
          nullable: true
        warehouse:
          type: string
          description: "snowflake, required."
          nullable: true
        database:
          type: string
          description: "snowflake, required."
          nullable: true
        private_key:
          type: string
          description: "snowflake, secret. The PEM text of the user's key. Give this\
            \ or token."
          nullable: true
        private_key_passphrase:
          type: string
          description: "snowflake, secret. For an encrypted private_key."
          nullable: true
        token:
          type: string
          description: "snowflake, secret. A programmatic access token."
          nullable: true
      description: "A named destination. url and the secret fields may hold ${VARIABLE}\
        \ or ${file:NAME}. Replies show a literal secret as ********."
    ProviderCheck:
      required:
      - detail
      - name
      - passed
      type: object
      properties:
        name:
          type: string
          example: connection
        passed:
          type: boolean
        detail:
          type: string
          description: "What was found and, if the check failed, what to do."
    ProviderKind:
      type: string
      enum:
      - postgres
      - snowflake
    ProviderList:
      required:
      - providers
      type: object
      properties:
        providers:
          type: array
          items:
            $ref: "#/components/schemas/Provider"
    ProviderTest:
      required:
      - checks
      - passed
      type: object
      properties:
        passed:
          type: boolean
          description: Whether every check passed.
        checks:
          type: array
          items:
            $ref: "#/components/schemas/ProviderCheck"
    Reason:
      type: string
      enum:
      - SOURCE_LACKS_BLOCKS
      - REORG_PENDING
      - NOT_EXPORTED
    Rebuild:
      required:
      - switch_block
      - table
      type: object
      properties:
        table:
          type: string
          description: The table that is being filled.
        switch_block:
          type: integer
          description: "It switches once it has caught up with its source, and at\
            \ least to this block."
          format: int64
        waits_for:
          type: string
          description: Another table of the job that is not ready. They switch together.
          nullable: true
      description: "A rebuild that has not switched yet. Readers see the old table,\
        \ which does not advance."
    Reorg:
      required:
      - at
      - depth
      - fork_block
      - rows_retired
      type: object
      properties:
        fork_block:
          type: integer
          description: The first block that changed.
          format: int64
        depth:
          type: integer
          description: How many recorded blocks were replaced.
          format: int64
        rows_retired:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
    ReorgPolicy:
      type: string
      enum:
      - replace
      - soft-delete
      - append
    ResetRequest:
      type: object
      properties:
        tables:
          type: array
          description: All of the job's tables if absent or empty.
          nullable: true
          example:
          - logs
          items:
            type: string
    Session:
      required:
      - actor
      - auth_mode
      - authenticated
      - can_read
      - can_write
      - version
      type: object
      properties:
        auth_mode:
          $ref: "#/components/schemas/AuthMode"
        authenticated:
          type: boolean
          description: Whether the request had a valid token.
        actor:
          type: string
          description: The name that job events record for this caller.
          example: admin-token
        can_read:
          type: boolean
        can_write:
          type: boolean
        version:
          type: string
          description: The server's release.
          example: 0.1.0
    SkippedBlocks:
      required:
      - end_block
      - start_block
      type: object
      properties:
        start_block:
          type: integer
          format: int64
        end_block:
          type: integer
          format: int64
    SourceKind:
      type: string
      enum:
      - amp
      - parquet
      - flight
      - rpc
    SpecialTags:
      required:
      - latest
      type: object
      properties:
        latest:
          type: string
          description: The highest version.
          example: 1.0.0
    TableDryRun:
      required:
      - ddl
      - notes
      - starts_earlier
      - state_ddl
      - target_name
      - would_drop
      type: object
      properties:
        target_name:
          type: string
        ddl:
          type: array
          description: What the destination would run first.
          items:
            type: string
        state_ddl:
          type: array
          description: Those statements of ddl that only concern Blockferry's own
            state.
          items:
            type: string
        position:
          type: integer
          description: The recorded position that the export would continue from.
          format: int64
          nullable: true
        first_block:
          type: integer
          description: The first block that it would read.
          format: int64
          nullable: true
        end_block:
          type: integer
          format: int64
          nullable: true
        source_head:
          type: integer
          format: int64
          nullable: true
        estimated_bytes:
          type: integer
          description: "Decoded size of the source's rows that there are to read,\
            \ before any filter."
          format: int64
          nullable: true
        rebuild:
          nullable: true
          allOf:
          - $ref: "#/components/schemas/Rebuild"
        would_drop:
          type: array
          description: "Blocks whose rows a rebuild would drop, up to about 100 ranges.\
            \ Dropping them requires allow_shrink."
          items:
            $ref: "#/components/schemas/DroppedBlocks"
        skipped_blocks:
          description: "Blocks from start_block on that lie before the table's first,\
            \ and so are not exported."
          nullable: true
          allOf:
          - $ref: "#/components/schemas/SkippedBlocks"
        starts_earlier:
          type: boolean
          description: "Whether the table continues from its position, though start_block\
            \ lies beyond it."
        notes:
          type: array
          description: "Warnings, such as an option that would be ignored."
          items:
            type: string
        error:
          description: The error that would refuse or stop the table.
          nullable: true
          allOf:
          - $ref: "#/components/schemas/ApiError"
    TableOptions:
      type: object
      properties:
        columns:
          type: array
          description: The columns to export; _block_num is always among them. All
            if absent or empty.
          nullable: true
          items:
            type: string
        target_name:
          pattern: "[^\\x00-\\x1f]{1,255}"
          type: string
          description: "The table's name in the destination. Default: its name in\
            \ the source."
          nullable: true
        adopt_through_block:
          maximum: 999999999999999999
          minimum: 0
          type: integer
          description: "Adopts a table that something else filled completely up to\
            \ this block: it is verified that far, and the export continues from there."
          format: int64
          nullable: true
        where:
          type: object
          additionalProperties:
            type: array
            items: {}
          description: "Keeps the rows whose every named column has one of the listed\
            \ values: text, whole numbers or booleans. Write bytes as 0x text."
          nullable: true
        types:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/ColumnType"
          description: "By column, a type in place of its own."
          nullable: true
        partition_blocks:
          maximum: 999999999999999999
          minimum: 1
          type: integer
          description: "On PostgreSQL, partitions the table by ranges of this many\
            \ blocks."
          format: int64
          nullable: true
        indexes:
          type: array
          description: "On PostgreSQL, indexes to build once the backfill has caught\
            \ up, each as its list of columns."
          nullable: true
          items:
            type: array
            items:
              type: string
    TableProgress:
      required:
      - blocks_per_second
      - decode_errors
      - nul_characters_replaced
      - reorgs
      - rows_per_second
      - rows_retired
      - rows_written
      - state
      - target_name
      - timestamps_truncated
      type: object
      properties:
        state:
          $ref: "#/components/schemas/TableState"
        target_name:
          type: string
          example: blocks
        start_block:
          type: integer
          description: Where the table's export really began.
          format: int64
          nullable: true
          example: 24000050
        floor:
          type: integer
          description: The table keeps no blocks below it. Retention raises it.
          format: int64
          nullable: true
          example: 24000000
        current_block:
          type: integer
          description: "The position that the destination has recorded, at most two\
            \ seconds stale."
          format: int64
          nullable: true
          example: 24000099
        end_block:
          type: integer
          format: int64
          nullable: true
        source_head:
          type: integer
          format: int64
          nullable: true
          example: 24000099
        blocks_behind:
          type: integer
          description: "Up to the last block that has the job's confirmations, or\
            \ up to the end block."
          format: int64
          nullable: true
        seconds_behind:
          type: integer
          description: How long the oldest block that still waits has been known.
          format: int64
          nullable: true
        rows_written:
          type: integer
          description: By this job.
          format: int64
          example: 50
        rows_retired:
          type: integer
          description: "Deleted or flagged by this job's reorgs, whichever job wrote\
            \ them."
          format: int64
        rows_per_second:
          type: number
          description: Over the last ten seconds.
          format: double
        blocks_per_second:
          type: number
          format: double
        nul_characters_replaced:
          type: integer
          description: NUL characters that became U+FFFD.
          format: int64
        timestamps_truncated:
          type: integer
          description: Times that lost digits below a microsecond.
          format: int64
        decode_errors:
          type: integer
          description: Logs whose data did not decode. Their rows have null parameters
            and a `decode_error`.
          format: int64
        reorgs:
          type: integer
          format: int64
        last_reorg:
          nullable: true
          allOf:
          - $ref: "#/components/schemas/Reorg"
        error:
          description: The error that blocks the table now.
          nullable: true
          allOf:
          - $ref: "#/components/schemas/ApiError"
        last_error:
          description: Kept after the table has recovered.
          nullable: true
          allOf:
          - $ref: "#/components/schemas/ApiError"
        last_error_at:
          type: string
          format: date-time
          nullable: true
        next_retry_at:
          type: string
          format: date-time
          nullable: true
        source_advanced_at:
          type: string
          description: When the source's head was last seen to move.
          format: date-time
          nullable: true
        progressed_at:
          type: string
          description: When the position last moved.
          format: date-time
          nullable: true
        busy_since:
          type: string
          description: Set while one step has been under way for more than ten seconds.
          format: date-time
          nullable: true
        reset_by_operation:
          type: integer
          description: "The reset that has since emptied the table. It then has no\
            \ position, counts or errors."
          format: int64
          nullable: true
        worker_id:
          type: string
          nullable: true
        rebuild:
          nullable: true
          allOf:
          - $ref: "#/components/schemas/Rebuild"
        checks:
          type: array
          description: The checks that all of a node's answers have passed. Absent
            for other sources.
          nullable: true
          items:
            type: string
        lowered_checks:
          type: array
          description: "Why a check could not always be made, a sentence for each.\
            \ Absent if none."
          nullable: true
          items:
            type: string
    TableReport:
      required:
      - blocks_not_compared
      - destination_rows
      - differences
      - not_compared
      - replaced_rows
      - source_rows
      - state
      - truncated
      type: object
      properties:
        state:
          $ref: "#/components/schemas/TableState"
        start_block:
          type: integer
          format: int64
          nullable: true
        end_block:
          type: integer
          format: int64
          nullable: true
        current_block:
          type: integer
          description: The last block processed.
          format: int64
          nullable: true
        verdict:
          description: "differs from the first difference on. The others come at the\
            \ end: equal only if all that was asked for was compared, else incomplete."
          nullable: true
          allOf:
          - $ref: "#/components/schemas/Verdict"
        equal:
          type: boolean
          description: Whether the verdict is equal.
          nullable: true
        source_rows:
          type: integer
          format: int64
          example: 900
        destination_rows:
          type: integer
          format: int64
          example: 903
        replaced_rows:
          type: integer
          description: Rows of replaced blocks that the append policy keeps. They
            are not differences.
          format: int64
        blocks_not_compared:
          type: integer
          description: How many blocks not_compared lists.
          format: int64
        not_compared:
          type: array
          items:
            $ref: "#/components/schemas/BlocksNotCompared"
        differences:
          type: array
          items:
            $ref: "#/components/schemas/BlockDifference"
        truncated:
          type: boolean
          description: Whether there are more differences than the 1000 listed.
        floor:
          type: integer
          description: The table keeps no blocks below it.
          format: int64
          nullable: true
        suggested_floor:
          type: integer
          description: "Set by a verify that found only the oldest rows missing. If\
            \ they were meant to go, raise the floor to this block."
          format: int64
          nullable: true
        error:
          nullable: true
          allOf:
          - $ref: "#/components/schemas/ApiError"
        worker_id:
          type: string
          nullable: true
        checks:
          type: array
          description: The checks that all of a node's answers have passed. Absent
            for other sources.
          nullable: true
          items:
            type: string
        lowered_checks:
          type: array
          description: "Why a check could not always be made, a sentence for each.\
            \ Absent if none."
          nullable: true
          items:
            type: string
      description: "What a verify has found so far, or a repair has found and fixed.\
        \ A reset has only a state, and a floor operation a state and a floor."
    TableState:
      type: string
      enum:
      - PENDING
      - CATCHING_UP
      - FOLLOWING
      - SOURCE_BEHIND
      - RETRYING
      - COMPLETED
      - STOPPED
      - FAILED
    Verdict:
      type: string
      enum:
      - equal
      - differs
      - incomplete
    Worker:
      required:
      - alive
      - heartbeat_at
      - node_id
      - registered_at
      - table_runs
      - tables
      - version
      type: object
      properties:
        node_id:
          type: string
          example: blockferry-worker-0-3f9a1c
        version:
          type: string
        registered_at:
          type: string
          format: date-time
        heartbeat_at:
          type: string
          format: date-time
        alive:
          type: boolean
          description: Whether its last heartbeat is less than a lease old.
        table_runs:
          type: integer
          format: int32
        tables:
          type: array
          description: "The tables that it runs. For a dead worker, those that it\
            \ ran when it died."
          items:
            $ref: "#/components/schemas/WorkerTable"
    WorkerList:
      required:
      - workers
      type: object
      properties:
        workers:
          type: array
          items:
            $ref: "#/components/schemas/Worker"
    WorkerTable:
      required:
      - job_id
      - table
      type: object
      properties:
        job_id:
          type: integer
          format: int64
        operation_id:
          type: integer
          description: "Present if it runs a verify, repair or reset of the job's\
            \ table."
          format: int64
          nullable: true
        export:
          type: string
          description: "The name of the job's export, if it has one."
          nullable: true
        table:
          type: string
          example: logs
        taken_by:
          type: string
          description: The worker that took it from this dead one. Null while it waits
            for one.
          nullable: true
        taken_at:
          type: string
          format: date-time
          nullable: true
  securitySchemes:
    bearer:
      type: http
      description: "The admin token, the read token or an OIDC JWT. A server on loopback\
        \ may need none."
      scheme: bearer
