package dev.blockferry.destination;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.source.Checkpoint;
import dev.blockferry.source.Landmark;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class LedgerTest {
    /** Users' warehouses hold this text, so every later release must read it. */
    @Test
    void formatVersionOneOpensWhole() {
        Ledger ledger = Ledger.fromJson("""
                {"origin": {"manifest_hash": "ab", "columns": [{"name": "_block_num", "type": "uint64"}],
                            "policy": "soft-delete", "floor": 1, "covered_from": 2, "start_block": 3,
                            "digest_key": -9223372036854775807},
                 "checkpoints": [{"block": 9, "network_blocks": {"mainNet": 9}, "token": "t"}],
                 "horizon": -4, "highest_written": 8,
                 "totals": {"rows": 5, "reorgs": 6, "losses": {"nul_characters": 7, "truncated_timestamps": 8}}}""");
        assertThat(ledger)
                .isEqualTo(new Ledger(
                        new Ledger.Origin(
                                "ab",
                                List.of(new Ledger.Column("_block_num", "uint64")),
                                ReorgPolicy.SOFT_DELETE,
                                1,
                                2,
                                3,
                                -Long.MAX_VALUE),
                        List.of(new Checkpoint(9, Map.of("mainNet", 9L), "t")),
                        -4,
                        8,
                        new Ledger.Totals(5, 6, 0, new Losses(7, 8, 0)),
                        AuditNotes.unknownThrough(8)))
                .isEqualTo(Ledger.fromJson(ledger.toJson()));
    }

    /** Tables that different releases wrote must agree on ids. */
    @Test
    void marksAreStoredAsTheyAlwaysWere() {
        ForkMark mark = ForkMark.of(new Landmark(9, "0xab"), 7);
        assertThat(JsonMapper.shared().writeValueAsString(mark)).isEqualTo("[9,\"51a54131dae1ec377e64\",7]");
    }
}
