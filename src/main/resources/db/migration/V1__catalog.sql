-- A known text, encrypted by the first process that started. A process that cannot decrypt it has another key.
CREATE TABLE blockferry.secret_key_check (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    sealed   text NOT NULL
);

-- "shown" is the definition as the API returns it, as JSON. "sealed" is all of it, encrypted.
CREATE TABLE blockferry.provider (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name         text NOT NULL UNIQUE,
    target_key   text NOT NULL,
    binding_key  text NOT NULL,
    shown        text NOT NULL,
    sealed       text NOT NULL,
    created_at   timestamptz NOT NULL,
    updated_at   timestamptz NOT NULL
);

-- Versions with the same manifest share a row, and so a source and its pins.
CREATE TABLE blockferry.dataset (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    namespace     text NOT NULL,
    name          text NOT NULL,
    manifest_hash text NOT NULL,
    manifest      text,
    start_block   bigint,
    shown         text NOT NULL,
    sealed        text NOT NULL,
    created_at    timestamptz NOT NULL,
    updated_at    timestamptz NOT NULL,
    UNIQUE (namespace, name, manifest_hash)
);

CREATE TABLE blockferry.dataset_version (
    dataset    bigint NOT NULL REFERENCES blockferry.dataset ON DELETE CASCADE,
    version    text NOT NULL,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (dataset, version)
);

-- Each table as it was first seen. The revision is null where its files lie in no revision folder.
CREATE TABLE blockferry.dataset_table (
    dataset  bigint NOT NULL REFERENCES blockferry.dataset ON DELETE CASCADE,
    name     text NOT NULL,
    revision text,
    PRIMARY KEY (dataset, name)
);
