package dev.blockferry.source;

import java.util.Map;

/**
 * A position that its source can check later. It is stored in the destination, so token formats are permanent.
 *
 * @param block the last block covered; -1 when that is none from block 0 on
 * @param networkBlocks the last block covered of each network, which is {@code block} if there is only one
 * @param token at most a few hundred characters that only the source interprets
 */
public record Checkpoint(long block, Map<String, Long> networkBlocks, String token) {
    public Checkpoint {
        networkBlocks = Map.copyOf(networkBlocks);
    }
}
