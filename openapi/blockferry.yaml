openapi: 3.0.1
info:
  description: |-
    Copies blockchain tables into PostgreSQL and Snowflake and keeps them equal to the chain.

    Register a provider and a dataset, then create a job. An unknown field in a request is refused, and null in an optional field means absent. A body may have at most 4 MiB.
  title: Blockferry
  version: "1"
servers:
- description: The server of this document
  url: /
security:
- bearer: []
tags:
- description: Versioned sets of source tables.
  name: Datasets
- description: "Named destinations: a PostgreSQL or Snowflake database and two of\
    \ its schemas."
  name: Providers
- description: "The process that answers, and the caller's rights."
  name: Service
paths:
  /datasets:
    get:
      operationId: listDatasets
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatasetList"
          description: OK
        "401":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNAUTHENTICATED`'
        "403":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`FORBIDDEN`'
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
      summary: List datasets
      tags:
      - Datasets
    post:
      description: Lists the source's tables and pins their revisions. Registering
        a version again moves its source or names other revisions; its hash and its
        other pins stay.
      operationId: registerDataset
      requestBody:
        content:
          application/json:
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
              plain Parquet:
                value:
                  namespace: acme
                  name: cryo_logs
                  version: 1.0.0
                  source:
                    kind: parquet
                    location: /data/cryo
            schema:
              $ref: "#/components/schemas/DatasetRegistration"
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Dataset"
          description: Created
        "400":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: "`INVALID_BODY`, `INVALID_MANIFEST`, `SECRET_NOT_ALLOWED`,\
            \ `SECRET_UNAVAILABLE`, `SOURCE_INVALID`, `SOURCE_NOT_ALLOWED`, `SOURCE_UNSUPPORTED`"
        "401":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNAUTHENTICATED`'
        "403":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`FORBIDDEN`'
        "404":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`TABLE_NOT_FOUND`'
        "409":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: "`DATASET_IN_USE`, `DATASET_VERSION_EXISTS`"
        "413":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`BODY_TOO_LARGE`'
        "415":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNSUPPORTED_MEDIA_TYPE`'
        "502":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`SOURCE_UNREACHABLE`'
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
      summary: Register a version of a dataset
      tags:
      - Datasets
  /datasets/{namespace}/{name}:
    delete:
      description: Its files and exported tables stay.
      operationId: deleteDataset
      parameters:
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
        "401":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNAUTHENTICATED`'
        "403":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`FORBIDDEN`'
        "404":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`DATASET_NOT_FOUND`'
        "409":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`DATASET_IN_USE`'
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
      summary: Delete every version of a dataset
      tags:
      - Datasets
  /datasets/{namespace}/{name}/versions:
    get:
      operationId: listDatasetVersions
      parameters:
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatasetVersionList"
          description: OK
        "401":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNAUTHENTICATED`'
        "403":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`FORBIDDEN`'
        "404":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`DATASET_NOT_FOUND`'
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
      summary: List the versions of a dataset
      tags:
      - Datasets
  /datasets/{namespace}/{name}/versions/{revision}:
    delete:
      description: Its files and exported tables stay.
      operationId: deleteDatasetVersion
      parameters:
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: name
        required: true
        schema:
          type: string
      - description: "A version, a manifest hash, or latest."
        example: 1.0.0
        in: path
        name: revision
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
        "401":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNAUTHENTICATED`'
        "403":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`FORBIDDEN`'
        "404":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`DATASET_NOT_FOUND`'
        "409":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`DATASET_IN_USE`'
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
      summary: Delete a version of a dataset
      tags:
      - Datasets
    get:
      operationId: getDataset
      parameters:
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: name
        required: true
        schema:
          type: string
      - description: "A version, a manifest hash, or latest."
        example: latest
        in: path
        name: revision
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Dataset"
          description: OK
        "401":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNAUTHENTICATED`'
        "403":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`FORBIDDEN`'
        "404":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`DATASET_NOT_FOUND`'
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
      summary: Get a version of a dataset
      tags:
      - Datasets
  /datasets/{namespace}/{name}/versions/{revision}/manifest:
    get:
      operationId: getDatasetManifest
      parameters:
      - in: path
        name: namespace
        required: true
        schema:
          type: string
      - in: path
        name: name
        required: true
        schema:
          type: string
      - description: "A version, a manifest hash, or latest."
        example: latest
        in: path
        name: revision
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                type: object
                additionalProperties: true
                description: An Amp manifest.
          description: OK
        "401":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNAUTHENTICATED`'
        "403":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`FORBIDDEN`'
        "404":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: "`DATASET_NOT_FOUND`, `MANIFEST_NOT_FOUND`"
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
      summary: Get the manifest that a version was registered with
      tags:
      - Datasets
  /healthz:
    get:
      description: Does not depend on any database.
      operationId: getHealth
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
          description: OK
      security: []
      summary: Check that the process is alive
      tags:
      - Service
  /providers:
    get:
      operationId: listProviders
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProviderList"
          description: OK
        "401":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNAUTHENTICATED`'
        "403":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`FORBIDDEN`'
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
      summary: List providers
      tags:
      - Providers
    post:
      description: Does not contact the destination. Repeating the same request changes
        nothing.
      operationId: registerProvider
      requestBody:
        content:
          application/json:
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
            schema:
              $ref: "#/components/schemas/Provider"
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Provider"
          description: Created
        "400":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: "`INVALID_BODY`, `SECRET_NOT_ALLOWED`, `SECRET_UNAVAILABLE`"
        "401":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNAUTHENTICATED`'
        "403":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`FORBIDDEN`'
        "409":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`PROVIDER_EXISTS`'
        "413":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`BODY_TOO_LARGE`'
        "415":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNSUPPORTED_MEDIA_TYPE`'
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
      summary: Register a provider
      tags:
      - Providers
  /providers/{name}:
    delete:
      description: Exported tables and their state stay in the destination.
      operationId: deleteProvider
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
        "401":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNAUTHENTICATED`'
        "403":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`FORBIDDEN`'
        "404":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`PROVIDER_NOT_FOUND`'
        "409":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`PROVIDER_IN_USE`'
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
      summary: Delete a provider
      tags:
      - Providers
    get:
      operationId: getProvider
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Provider"
          description: OK
        "401":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNAUTHENTICATED`'
        "403":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`FORBIDDEN`'
        "404":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`PROVIDER_NOT_FOUND`'
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
      summary: "Get a provider, without its secrets"
      tags:
      - Providers
    put:
      description: "Running jobs use new credentials from their next connection on.\
        \ While a job is active, the server, the database and the schemas cannot change."
      operationId: replaceProvider
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            examples:
              password from a mounted file:
                value:
                  name: warehouse
                  kind: postgres
                  url: postgresql://loader@db:5432/chain
                  password: "${file:warehouse-password}"
                  data_schema: eth
            schema:
              $ref: "#/components/schemas/Provider"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Provider"
          description: OK
        "400":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: "`INVALID_BODY`, `SECRET_NOT_ALLOWED`, `SECRET_UNAVAILABLE`"
        "401":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNAUTHENTICATED`'
        "403":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`FORBIDDEN`'
        "409":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`PROVIDER_IN_USE`'
        "413":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`BODY_TOO_LARGE`'
        "415":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNSUPPORTED_MEDIA_TYPE`'
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
      summary: Register or replace a provider
      tags:
      - Providers
  /providers/{name}/test:
    post:
      description: "Runs on the controller and leaves nothing behind. A failed check\
        \ is a result, not an error."
      operationId: testProvider
      parameters:
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProviderTest"
          description: OK
        "401":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNAUTHENTICATED`'
        "403":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`FORBIDDEN`'
        "404":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`PROVIDER_NOT_FOUND`'
        "409":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`DEFINITION_UNREADABLE`'
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
      summary: Test a provider's connection and grants
      tags:
      - Providers
  /readyz:
    get:
      operationId: getReadiness
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
          description: OK
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: "`CONTROL_DATABASE_UNAVAILABLE`, `NOT_READY`"
      security: []
      summary: Check that the process has started and reaches the control database
      tags:
      - Service
  /session:
    get:
      description: "Needs no token, but refuses one that is not valid."
      operationId: getSession
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Session"
          description: OK
        "401":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`UNAUTHENTICATED`'
        "403":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`FORBIDDEN`'
        "503":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ApiError"
          description: '`CONTROL_DATABASE_UNAVAILABLE`'
      summary: Get the kind of authentication and the caller's rights
      tags:
      - Service
components:
  schemas:
    ApiError:
      type: object
      description: "Why a request was refused, or why a table is not advancing."
      properties:
        error_code:
          type: string
          description: A permanent name to branch on.
          example: INVALID_BODY
        error_message:
          type: string
          description: "The cause and the next step, for people."
          example: Unknown field start_blok.
      required:
      - error_code
      - error_message
    AuthMode:
      type: string
      description: "Under oidc, any configured tokens work too."
      enum:
      - none
      - token
      - oidc
    Dataset:
      type: object
      properties:
        manifest_hash:
          type: string
          description: "Amp's hash of the manifest, or else one of the name, version\
            \ and kind."
          example: 429dc6fc6e9bb3098ddb7e58be857f5f8e00e6f049001cd9ffa7609bdb9597be
        name:
          type: string
          example: eth_mainnet
        namespace:
          type: string
          example: acme
        revisions:
          type: object
          additionalProperties:
            type: string
            description: The pinned revision folder of each table that has one.
          description: The pinned revision folder of each table that has one.
        source:
          $ref: "#/components/schemas/DatasetSource"
        start_block:
          type: integer
          format: int64
          description: The manifest's first block.
          nullable: true
        tables:
          type: array
          description: The tables seen so far. Creating a job looks for new ones.
          items:
            type: string
            description: The tables seen so far. Creating a job looks for new ones.
        version:
          type: string
          example: 1.0.0
      required:
      - manifest_hash
      - name
      - namespace
      - revisions
      - source
      - tables
      - version
    DatasetList:
      type: object
      properties:
        datasets:
          type: array
          items:
            $ref: "#/components/schemas/DatasetSummary"
      required:
      - datasets
    DatasetRegistration:
      type: object
      properties:
        manifest:
          type: object
          additionalProperties: true
          description: An Amp manifest.
          nullable: true
        name:
          type: string
          description: "Lower-case letters, digits and _, not starting with a digit."
          example: eth_mainnet
        namespace:
          type: string
          description: "Lower-case letters, digits and _."
          example: acme
        revisions:
          type: object
          additionalProperties:
            type: string
            description: "amp. The revision folder to pin, by table. Default: the\
              \ one with the greatest name."
          description: "amp. The revision folder to pin, by table. Default: the one\
            \ with the greatest name."
          nullable: true
        source:
          $ref: "#/components/schemas/DatasetSource"
        version:
          type: string
          description: A semantic version.
          example: 1.0.0
      required:
      - name
      - namespace
      - source
      - version
    DatasetSource:
      type: object
      description: "Where a dataset's rows are. The secret fields may hold ${VARIABLE}\
        \ or ${file:NAME}. Replies show a literal secret as ********."
      properties:
        admin_token:
          type: string
          description: "With admin_url, secret. A bearer token."
        admin_url:
          type: string
          description: "amp and flight. A running Amp's admin API, which gives the\
            \ manifest hash, the tables, the start block and the active revisions."
        block_column:
          type: string
          description: "parquet. Default: _block_num, block_number or block_num."
        ca_certificate:
          type: string
          description: flight. The PEM text of the certificates that the server's
            must chain to.
        dataset:
          type: string
          description: "flight, or with admin_url. The dataset's namespace/name@revision\
            \ in Amp, if it differs."
        kind:
          $ref: "#/components/schemas/SourceKind"
        location:
          type: string
          description: "amp and parquet, required. The folder or s3:// prefix that\
            \ holds one folder per table."
          example: /data/acme/eth_mainnet
        tables:
          type: array
          description: "flight. The tables to offer, unless admin_url or a manifest\
            \ names them."
          items:
            type: string
            description: "flight. The tables to offer, unless admin_url or a manifest\
              \ names them."
        token:
          type: string
          description: "flight, secret. A bearer token."
        url:
          type: string
          description: "flight, required. grpc://host:port or grpc+tls://host:port."
      required:
      - kind
    DatasetSummary:
      type: object
      properties:
        latest_version:
          type: string
          example: 1.0.0
        name:
          type: string
          example: eth_mainnet
        namespace:
          type: string
          example: acme
        versions:
          type: array
          description: Highest first.
          items:
            type: string
            description: Highest first.
      required:
      - latest_version
      - name
      - namespace
      - versions
    DatasetVersion:
      type: object
      description: Highest first.
      properties:
        created_at:
          type: string
          format: date-time
        manifest_hash:
          type: string
          example: 429dc6fc6e9bb3098ddb7e58be857f5f8e00e6f049001cd9ffa7609bdb9597be
        updated_at:
          type: string
          format: date-time
        version:
          type: string
          example: 1.0.0
      required:
      - created_at
      - manifest_hash
      - updated_at
      - version
    DatasetVersionList:
      type: object
      properties:
        name:
          type: string
          example: eth_mainnet
        namespace:
          type: string
          example: acme
        special_tags:
          $ref: "#/components/schemas/SpecialTags"
        versions:
          type: array
          description: Highest first.
          items:
            $ref: "#/components/schemas/DatasetVersion"
      required:
      - name
      - namespace
      - special_tags
      - versions
    Health:
      type: object
      properties:
        status:
          type: string
          example: ok
      required:
      - status
    Provider:
      type: object
      description: "A named destination. url and the secret fields may hold ${VARIABLE}\
        \ or ${file:NAME}. Replies show a literal secret as ********."
      properties:
        account:
          type: string
          description: "snowflake, required. An account identifier such as myorg-myaccount."
        ca_certificate:
          type: string
          description: postgres. The PEM text of the certificates that the server's
            must chain to.
        data_schema:
          type: string
          description: "The schema of the exported tables, created if missing."
          example: eth
        database:
          type: string
          description: "snowflake, required."
        kind:
          $ref: "#/components/schemas/ProviderKind"
        max_connections:
          type: integer
          format: int32
          description: How many connections one process opens at most.
          maximum: 256
          minimum: 2
        name:
          type: string
          description: "Lower-case letters, digits and _, not starting with a digit."
          example: warehouse
        password:
          type: string
          description: "postgres, secret. Takes the place of the URL's password."
        private_key:
          type: string
          description: "snowflake, secret. The PEM text of the user's key. Give this\
            \ or token."
        private_key_passphrase:
          type: string
          description: "snowflake, secret. For an encrypted private_key."
        role:
          type: string
          description: "snowflake. Default: the user's default role."
        state_schema:
          type: string
          description: "The schema of the export state, created if missing. Default:\
            \ amp."
          example: amp
        token:
          type: string
          description: "snowflake, secret. A programmatic access token."
        url:
          type: string
          description: "postgres, required."
          example: postgresql://loader@db:5432/chain
        user:
          type: string
          description: "snowflake, required."
        warehouse:
          type: string
          description: "snowflake, required."
      required:
      - data_schema
      - kind
      - name
    ProviderCheck:
      type: object
      properties:
        detail:
          type: string
          description: "What was found and, if the check failed, what to do."
        name:
          type: string
          example: connection
        passed:
          type: boolean
      required:
      - detail
      - name
      - passed
    ProviderKind:
      type: string
      enum:
      - postgres
      - snowflake
    ProviderList:
      type: object
      properties:
        providers:
          type: array
          items:
            $ref: "#/components/schemas/Provider"
      required:
      - providers
    ProviderTest:
      type: object
      properties:
        checks:
          type: array
          items:
            $ref: "#/components/schemas/ProviderCheck"
        passed:
          type: boolean
          description: Whether every check passed.
      required:
      - checks
      - passed
    Session:
      type: object
      properties:
        actor:
          type: string
          description: The name that job events record for this caller.
          example: admin-token
        auth_mode:
          $ref: "#/components/schemas/AuthMode"
        authenticated:
          type: boolean
          description: Whether the request had a valid token.
        can_read:
          type: boolean
        can_write:
          type: boolean
        version:
          type: string
          description: The server's release.
          example: 0.1.0
      required:
      - actor
      - auth_mode
      - authenticated
      - can_read
      - can_write
      - version
    SourceKind:
      type: string
      enum:
      - amp
      - parquet
      - flight
    SpecialTags:
      type: object
      properties:
        latest:
          type: string
          description: The highest version.
          example: 1.0.0
      required:
      - latest
  securitySchemes:
    bearer:
      description: "The admin token, the read token or an OIDC JWT. A server on loopback\
        \ may need none."
      scheme: bearer
      type: http
