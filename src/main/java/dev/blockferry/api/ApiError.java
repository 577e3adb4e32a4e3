package dev.blockferry.api;

import dev.blockferry.error.ErrorCode;
import dev.blockferry.error.Fault;
import io.swagger.v3.oas.annotations.media.Schema;

@Schema(description = "Why a request was refused, or why a table is not advancing.")
public record ApiError(
        @Schema(description = "A permanent name to branch on.", example = "INVALID_BODY")
        String errorCode,

        @Schema(description = "The cause and the next step, for people.", example = "Unknown field start_blok.")
        String errorMessage) {
    public static ApiError of(ErrorCode code, String message) {
        return new ApiError(code.name(), message);
    }

    public static ApiError of(Fault fault) {
        return of(fault.code(), fault.message());
    }
}
