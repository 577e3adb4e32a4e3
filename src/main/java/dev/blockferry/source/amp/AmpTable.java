package dev.blockferry.source.amp;

import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.Fault;
import dev.blockferry.io.parquet.FooterLoader;
import dev.blockferry.io.parquet.ParquetFooter;
import dev.blockferry.io.storage.Folder;
import dev.blockferry.io.storage.Listing;
import dev.blockferry.io.storage.StoredFile;
import dev.blockferry.rows.Blocks;
import dev.blockferry.source.Snapshot;
import dev.blockferry.source.SourceError;
import dev.blockferry.source.SourceTable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One revision folder, followed by its changes. */
final class AmpTable implements SourceTable, FooterLoader.Table<AmpTable.Reading> {
    private static final int LOCAL_FOOTER_READS =
            Math.min(4, Runtime.getRuntime().availableProcessors());

    private final Folder folder;
    private final OptionalLong startBlock;
    private final Listing listing;
    private final Segments segments = new Segments();
    private final Map<String, BadFile> badFiles = new HashMap<>();
    private final FooterLoader<Reading> footers;
    private boolean changed;
    private boolean hasGap;
    private @Nullable String headName;
    private Snapshot snapshot = Snapshot.EMPTY;
    private @Nullable Fault unusable;

    /** What a file turned out to be: one of the two. */
    record Reading(@Nullable Segment segment, @Nullable BadFile bad) {}

    AmpTable(Folder folder, OptionalLong startBlock) {
        this.folder = folder;
        this.startBlock = startBlock;
        listing = folder.follow();
        footers = new FooterLoader<>(folder, listing, Math.max(folder.parallelReads(), LOCAL_FOOTER_READS), this);
    }

    static boolean isData(String name) {
        return name.endsWith(".parquet") && !name.startsWith(".") && !name.startsWith("_");
    }

    @Override
    public synchronized Snapshot snapshot() {
        footers.catchUp(headName).ifPresent(failure -> {
            throw failure;
        });
        if (changed) {
            rebuild();
            changed = false;
        }
        if (hasGap) {
            listing.widen();
        }
        if (unusable != null) {
            throw unusable.exception();
        }
        return snapshot;
    }

    @Override
    public boolean written(StoredFile file) {
        return isData(file.name());
    }

    @Override
    public void removed(String name) {
        changed |= segments.remove(name) != null;
        changed |= badFiles.remove(name) != null;
    }

    @Override
    public Reading read(StoredFile file) {
        AmpFooter footer = null;
        try {
            ParquetFooter parquet = ParquetFooter.read(folder, file);
            footer = ampFooter(file, parquet);
            return new Reading(new Segment(footer, parquet.summarize(Blocks.COLUMN)), null);
        } catch (BlockferryException e) {
            if (e.code() == SourceError.SOURCE_UNREACHABLE
                    || e.code() == SourceError.SOURCE_STALLED
                    || e.code() == SourceError.SOURCE_CHANGED) {
                throw e;
            }
            BadFile bad = BadFile.of(file, e.fault());
            return new Reading(null, footer == null ? bad : bad.with(footer));
        }
    }

    private AmpFooter ampFooter(StoredFile file, ParquetFooter parquet) {
        String path = location() + "/" + file.name();
        String json = parquet.keyValues().get(AmpFooter.KEY);
        if (json == null) {
            throw new BlockferryException(
                    SourceError.SOURCE_INVALID,
                    path + " has no " + AmpFooter.KEY + " in its footer, so Amp did not write it. Remove it, or"
                            + " register the folder with the source kind \"parquet\".");
        }
        try {
            return AmpFooter.parse(json);
        } catch (IllegalArgumentException e) {
            throw new BlockferryException(
                    SourceError.SOURCE_INVALID,
                    path + " has unusable " + AmpFooter.KEY + ": " + e.getMessage()
                            + ". Have Amp write the file again.",
                    e);
        }
    }

    @Override
    public void add(String name, Reading reading) {
        changed = true;
        Segment before = segments.remove(name);
        BadFile badBefore = badFiles.remove(name);
        if (reading.segment() != null) {
            segments.add(reading.segment());
        } else if (reading.bad() != null) {
            // Files never change, so what the footer said before the damage still holds.
            BadFile bad = before == null ? reading.bad() : reading.bad().with(before.footer());
            badFiles.put(
                    name,
                    badBefore == null || bad.createdAt() != null
                            ? bad
                            : new BadFile(bad.fault(), bad.modified(), badBefore.start(), badBefore.createdAt()));
        }
    }

    private void rebuild() {
        UsableChain usable = UsableChain.of(segments, badFiles.values(), startBlock);
        Links links = usable.links();
        unusable = links.isEmpty() ? usable.obstacle() : null;
        if (links.isEmpty() || startsLate(links.getFirst().segment())) {
            snapshot = links.isEmpty()
                    ? Snapshot.EMPTY
                    : new Snapshot.Empty(Optional.of(lateStart(links.getFirst().segment())));
            headName = null;
            hasGap = !links.isEmpty();
            return;
        }
        Segment head = links.getLast().segment();
        headName = head.name();
        Segment past = segments.pastGap().orElse(null);
        hasGap = past != null;
        if (past != null && usable.obstacle() == null) {
            usable = new UsableChain(links, gap(head, past), usable.rival(), segments.forkHead(past));
        }
        if (!(snapshot instanceof AmpChain old && old.usable().isSame(usable))) {
            snapshot = new AmpChain(this, usable);
        }
    }

    /** A parallel backfill that has not yet written its first part. */
    private boolean startsLate(Segment first) {
        return first.ranges().size() == 1 && first.start() > startBlock.orElse(Long.MAX_VALUE);
    }

    private Fault lateStart(Segment first) {
        return new Fault(
                SourceError.SOURCE_GAP,
                "The chain in " + location() + " begins at block " + first.start()
                        + ", but the manifest starts at block "
                        + startBlock.orElseThrow()
                        + ". Amp fills such a gap during a backfill; if it lasts, restore the"
                        + " missing file. If old files were pruned, register a version without the manifest.");
    }

    private Fault gap(Segment head, Segment past) {
        return new Fault(
                SourceError.SOURCE_GAP,
                "The chain in " + location() + " ends at block " + head.end() + ". " + past.name()
                        + " starts at block " + past.start() + " but does not link to it. Amp fills such a gap during"
                        + " a backfill or a reorg; if it lasts, restore the missing file.");
    }

    String location() {
        return folder.location();
    }

    boolean knows(String hash) {
        return segments.knows(hash);
    }

    void listAgain() {
        listing.invalidate();
    }

    @Override
    public Duration pollInterval() {
        return listing.pollInterval();
    }

    @Override
    public void watch(Runnable listener) {
        listing.watch(listener);
    }

    @Override
    public void close() {
        listing.close();
    }
}
