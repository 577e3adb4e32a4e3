package dev.blockferry.storage;

import dev.blockferry.error.BlockferryException;
import dev.blockferry.source.SourceError;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The two S3 calls that reading needs. The client is built on first use, so a service without S3 never pays for it. */
final class S3Store implements AutoCloseable {
    static final Duration SILENCE_LIMIT = Duration.ofSeconds(20);

    private static final int MAX_CONNECTIONS = 128;
    private static final int ATTEMPTS = 3;

    private final S3Settings settings;
    private final Duration silenceLimit;
    private final Consumer<S3ClientBuilder> customizer;
    private final TailCache tails = new TailCache();
    private @Nullable S3Client client;

    S3Store(S3Settings settings, Duration silenceLimit, Consumer<S3ClientBuilder> customizer) {
        this.settings = settings;
        this.silenceLimit = silenceLimit;
        this.customizer = customizer;
    }

    TailCache tails() {
        return tails;
    }

    ListObjectsV2Response list(S3Location folder, Consumer<ListObjectsV2Request.Builder> options) {
        try {
            return client().listObjectsV2(request ->
                    options.accept(request.bucket(folder.bucket()).prefix(folder.prefix())));
        } catch (SdkException e) {
            throw failure(folder.toString(), e);
        }
    }

    /** Fills part of the array from that version of the object. A cut transfer goes on from where it broke. */
    void read(S3Location folder, StoredFile file, long offset, byte[] into, int at, int length) {
        String name = folder + "/" + file.name();
        int done = 0;
        int fruitless = 0;
        while (done < length) {
            int before = done;
            String range = (offset + done) + "-" + (offset + length - 1);
            try (ResponseInputStream<GetObjectResponse> body = client().getObject(
                            request -> request.bucket(folder.bucket())
                                    .key(folder.key(file.name()))
                                    .ifMatch(file.version())
                                    .range("bytes=" + range))) {
                requireRange(body, name, range, file);
                while (done < length) {
                    int count = body.read(into, at + done, length - done);
                    if (count < 0) {
                        throw new EOFException("the connection ended early");
                    }
                    done += count;
                }
            } catch (IOException e) {
                fruitless = done > before ? 0 : fruitless + 1;
                if (fruitless == ATTEMPTS) {
                    throw failure(name, e);
                }
            } catch (SdkException e) {
                throw isGone(e) ? StoredFile.changed(name) : failure(name, e);
            }
        }
    }

    /** A store or proxy that ignores the range would otherwise hand out the wrong bytes. */
    private static void requireRange(
            ResponseInputStream<GetObjectResponse> body, String name, String range, StoredFile file) {
        String sent = Objects.requireNonNullElse(
                body.response().contentRange(),
                "bytes 0-" + (file.size() - 1) + "/" + body.response().contentLength());
        if (!sent.equals("bytes " + range + "/" + file.size())) {
            body.abort();
            throw new BlockferryException(
                    SourceError.SOURCE_UNREACHABLE,
                    "Asked for bytes " + range + " of " + name + ", the store sent " + sent
                            + ". Check that it, and any proxy before it, supports range requests.");
        }
    }

    private static boolean isGone(SdkException e) {
        return e instanceof S3Exception refusal
                && (refusal.statusCode() == 404 || refusal.statusCode() == 412 || refusal.statusCode() == 416);
    }

    private BlockferryException failure(String what, Exception e) {
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
            if (cause instanceof SocketTimeoutException) {
                return new BlockferryException(
                        SourceError.SOURCE_STALLED,
                        "S3 sent nothing for " + silenceLimit.toSeconds() + " s while reading " + what
                                + ". Check the network and the store.",
                        e);
            }
        }
        String reason = e instanceof S3Exception refusal && refusal.awsErrorDetails() != null
                ? "the store answered " + refusal.statusCode() + " "
                        + refusal.awsErrorDetails().errorCode()
                : e.getMessage();
        return new BlockferryException(
                SourceError.SOURCE_UNREACHABLE,
                "Cannot read " + what + ": " + reason
                        + ". Check the bucket, the endpoint, the region, and that the service's AWS credentials allow"
                        + " s3:ListBucket and s3:GetObject.",
                e);
    }

    private synchronized S3Client client() {
        if (client == null) {
            S3ClientBuilder builder = S3Client.builder()
                    .httpClientBuilder(Apache5HttpClient.builder()
                            .maxConnections(MAX_CONNECTIONS)
                            .connectionAcquisitionTimeout(silenceLimit.multipliedBy(ATTEMPTS))
                            .connectionTimeout(silenceLimit.dividedBy(2))
                            .socketTimeout(silenceLimit))
                    .overrideConfiguration(c -> c.retryStrategy(retries -> retries.maxAttempts(ATTEMPTS)))
                    // Checksums cover whole objects, not ranges, and some stores refuse the header that asks for one.
                    .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                    .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                    .forcePathStyle(Objects.requireNonNullElse(settings.pathStyle(), settings.endpoint() != null));
            if (settings.endpoint() != null) {
                builder.endpointOverride(settings.endpoint());
            } else {
                builder.crossRegionAccessEnabled(true);
            }
            if (settings.region() != null) {
                builder.region(Region.of(settings.region()));
            } else if (settings.endpoint() != null) {
                // Other stores mostly have no regions, but a request must be signed for one.
                builder.region(new AwsRegionProviderChain(
                                new SystemSettingsRegionProvider(),
                                new AwsProfileRegionProvider(),
                                () -> Region.US_EAST_1)
                        .getRegion());
            }
            customizer.accept(builder);
            client = builder.build();
        }
        return client;
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.close();
        }
    }
}
