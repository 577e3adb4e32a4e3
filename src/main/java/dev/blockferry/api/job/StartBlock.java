package dev.blockferry.api.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.blockferry.control.job.BlockBound;

/** Unlike an end block it is written back as a number wherever it is one, which is what older clients read. */
public record StartBlock(BlockBound bound) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static StartBlock of(Object value) {
        return new StartBlock(BlockBound.of(value));
    }

    @JsonValue
    Object value() {
        return bound.fromHead() ? bound.toString() : (Object) bound.blocks();
    }
}
