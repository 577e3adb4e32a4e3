package dev.blockferry.parquet;

import dev.blockferry.error.BlockferryException;
import dev.blockferry.source.SourceError;
import dev.blockferry.storage.Folder;
import dev.blockferry.storage.Listing;
import dev.blockferry.storage.StoredFile;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where the files of a table lie.
 *
 * @param cryoTable set if they share the dataset's folder with those of other tables, as cryo writes them
 */
record TablePlace(Folder folder, @Nullable String cryoTable) {
    /** Hive, Trino and Athena write files without an extension. */
    private static final Pattern DATA_FILE = Pattern.compile(
            "[^._].*\\.(parquet(\\.(gz|gzip|snappy|zst|zstd|lz4))?|parq|pq)|(\\d|part-)[^.]*",
            Pattern.CASE_INSENSITIVE);

    static SortedMap<String, TablePlace> all(Folder dataset) {
        SortedMap<String, TablePlace> tables = new TreeMap<>();
        List<String> files = dataset.files().stream()
                .map(StoredFile::name)
                .filter(TablePlace::isData)
                .toList();
        files.stream()
                .flatMap(file -> CryoName.of(file).stream())
                .forEach(name -> tables.put(name.table(), new TablePlace(dataset, name.table())));
        List<String> folders = dataset.subfolders();
        if ((tables.isEmpty() && folders.isEmpty() && !files.isEmpty())
                || folders.stream().anyMatch(folder -> folder.contains("="))) {
            throw new BlockferryException(
                    SourceError.SOURCE_INVALID,
                    dataset.location() + " looks like one table. Give the folder above it as the location.");
        }
        for (String name : folders) {
            if (tables.put(name, new TablePlace(dataset.child(name), null)) != null) {
                throw new BlockferryException(
                        SourceError.SOURCE_INVALID,
                        dataset.location() + " has both a folder and cryo files for table " + name
                                + ". Keep the table's files in one place.");
            }
        }
        return tables;
    }

    Listing follow() {
        return cryoTable == null ? folder.followTree() : folder.follow();
    }

    boolean holds(String file) {
        return isData(file)
                && (cryoTable == null
                        || CryoName.of(file)
                                .filter(name -> name.table().equals(cryoTable))
                                .isPresent());
    }

    /** These formats keep deleted and replaced rows in their files, so reading all of them would be wrong. */
    void refuseTableFormats(List<StoredFile> files) {
        if (cryoTable != null) {
            return;
        }
        if (files.stream().anyMatch(file -> file.name().matches("metadata/[^/]*\\.metadata\\.json"))) {
            throw tableFormat("an Iceberg");
        }
        if (folder.hasSubfolder("_delta_log")) {
            throw tableFormat("a Delta Lake");
        }
        if (folder.hasSubfolder(".hoodie")) {
            throw tableFormat("a Hudi");
        }
    }

    private BlockferryException tableFormat(String format) {
        return new BlockferryException(
                SourceError.SOURCE_UNSUPPORTED,
                folder.location() + " is " + format + " table, whose files may hold deleted rows. Write it out as plain"
                        + " Parquet first.");
    }

    private static boolean isData(String file) {
        return DATA_FILE.matcher(file.substring(file.lastIndexOf('/') + 1)).matches();
    }
}
