package dev.blockferry.io.parquet;

import java.io.IOException;
import java.util.Objects;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * A window onto the entries of a column chunk, small enough to stay in the processor's cache. An entry is a pair of
 * levels, and has a value if it is fully defined.
 */
final class Entries {
    private static final int WINDOW_ENTRIES = 2048;
    private static final int WINDOW_BYTES = 256 << 10;

    final int[] repetitions;
    final int[] definitions;
    final Values values;
    int count;
    /** Whether every entry of the window has a value. */
    boolean dense;

    private final Pages pages;
    private final Levels levels;
    private byte[] page = Bytes.NONE;
    private int pageStart;
    private int leftInPage;
    private @Nullable PageHeader pending;
    private @Nullable Runs repetitionRuns;
    private @Nullable Runs definitionRuns;

    Entries(Pages pages, Leaf leaf, Levels levels, long entries) {
        this.pages = pages;
        this.levels = levels;
        int capacity = Math.clamp(Math.min(entries, WINDOW_BYTES / Math.max(1, leaf.width())), 1, WINDOW_ENTRIES);
        repetitions = new int[capacity];
        definitions = new int[capacity];
        values = new Values(leaf, capacity);
    }

    /** Moves the window on. False at the end of the chunk. */
    boolean advance() throws IOException {
        while (leftInPage == 0) {
            PageHeader header = nextDataPage();
            if (header == null) {
                count = 0;
                return false;
            }
            pending = null;
            open(header);
        }
        count = Math.min(leftInPage, definitions.length);
        leftInPage -= count;
        if (repetitionRuns != null) {
            repetitionRuns.readLevels(repetitions, count, levels.repetition());
        }
        int defined =
                definitionRuns == null ? count : definitionRuns.readLevels(definitions, count, levels.definition());
        dense = defined == count;
        values.locate(defined);
        return true;
    }

    boolean repeats() {
        return levels.repetition() > 0;
    }

    int countDefined(int from, int to) {
        int below = levels.definition() - 1;
        int defined = 0;
        for (int i = from; i < to; i++) {
            defined += (below - definitions[i]) >>> 31;
        }
        return defined;
    }

    /** Passes over whole pages after the window, without decompressing them. Returns how many entries they held. */
    long dropPages(long atMost) throws IOException {
        if (leftInPage > atMost) {
            return 0;
        }
        long dropped = leftInPage;
        leftInPage = 0;
        while (dropped < atMost) {
            PageHeader header = nextDataPage();
            if (header == null || dropped + Pages.entries(header) > atMost) {
                break;
            }
            pending = null;
            pages.skip(header);
            dropped += Pages.entries(header);
        }
        return dropped;
    }

    private @Nullable PageHeader nextDataPage() throws IOException {
        while (pending == null) {
            PageHeader header = pages.next();
            if (header == null) {
                return null;
            }
            switch (header.type) {
                case DATA_PAGE, DATA_PAGE_V2 -> pending = header;
                case INDEX_PAGE -> pages.skip(header);
                case DICTIONARY_PAGE ->
                    values.dictionary(
                            pages.read(header, Bytes.NONE), header.uncompressed_page_size, Pages.entries(header));
            }
        }
        return pending;
    }

    private void open(PageHeader header) throws IOException {
        // Nothing may refer to an outsized page while the next one is read.
        values.release();
        repetitionRuns = null;
        definitionRuns = null;
        page = Pages.kept(page);
        page = pages.read(header, page);

        pageStart = 0;
        leftInPage = Pages.entries(header);
        int end = header.uncompressed_page_size;
        Encoding encoding;
        if (header.type == PageType.DATA_PAGE) {
            DataPageHeader v1 = Objects.requireNonNull(header.data_page_header);
            repetitionRuns = prefixedRuns(levels.repetition(), v1.repetition_level_encoding, end);
            definitionRuns = prefixedRuns(levels.definition(), v1.definition_level_encoding, end);
            encoding = v1.encoding;
        } else {
            DataPageHeaderV2 v2 = Objects.requireNonNull(header.data_page_header_v2);
            repetitionRuns = runs(levels.repetition(), v2.repetition_levels_byte_length, end);
            definitionRuns = runs(levels.definition(), v2.definition_levels_byte_length, end);
            encoding = v2.encoding;
        }
        values.page(Objects.requireNonNull(encoding), page, pageStart, end, leftInPage, pages);
    }

    private @Nullable Runs prefixedRuns(int maximum, Encoding encoding, int end) throws IOException {
        if (maximum == 0) {
            return null;
        }
        if (encoding == Encoding.BIT_PACKED) {
            int length = Math.toIntExact(Math.ceilDiv((long) leftInPage * bitWidth(maximum), Byte.SIZE));
            int start = Objects.checkFromIndexSize(pageStart, length, end);
            pageStart += length;
            return Runs.ofBitPacked(page, start, leftInPage, bitWidth(maximum));
        }
        if (encoding != Encoding.RLE) {
            throw new IOException("levels have the encoding " + encoding);
        }
        int length = Bytes.getInt(page, pageStart);
        pageStart += Integer.BYTES;
        return runs(maximum, length, end);
    }

    private @Nullable Runs runs(int maximum, int length, int end) throws IOException {
        int start = Objects.checkFromIndexSize(pageStart, length, end);
        pageStart += length;
        if (maximum == 0) {
            return null;
        }
        return new Runs(page, start, start + length, bitWidth(maximum));
    }

    private static int bitWidth(int maximum) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(maximum);
    }
}
