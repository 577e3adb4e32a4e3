package dev.blockferry.destination.postgres;

import static dev.blockferry.settings.Setting.Format.CERTIFICATES;
import static dev.blockferry.settings.Setting.Format.DATABASE_URL;

import dev.blockferry.destination.Destination;
import dev.blockferry.destination.DestinationConnector;
import dev.blockferry.settings.Secret;
import dev.blockferry.settings.Setting;
import dev.blockferry.settings.UrlTemplate;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The provider kind {@code postgres}. */
public final class PostgresConnector implements DestinationConnector {
    public record Config(
            @Setting(
                    format = DATABASE_URL,
                    value = "The user, the server and the database, with or without the password.",
                    example = "postgresql://loader@db:5432/chain")
            Secret url,

            @Setting("Takes the place of the URL's password.") @Nullable
            Secret password,

            @Setting(format = CERTIFICATES, value = "The PEM text of the certificates that the server's must chain to.")
            @Nullable
            Secret caCertificate) {

        private String resolveUrl() {
            return url.resolver().apply(UrlTemplate.of(url.text()).url());
        }

        private @Nullable String resolvePassword() {
            if (password != null) {
                return password.resolve();
            }
            String inUrl = UrlTemplate.of(url.text()).passwordReference();
            return inUrl == null ? null : url.resolver().apply(inUrl);
        }
    }

    private final Supplier<Config> config;
    private final Common common;

    public PostgresConnector(Supplier<Config> config, Common common) {
        this.config = config;
        this.common = common;
    }

    @Override
    public Identity check() {
        PostgresSettings settings = settings();
        PostgresUrl url = PostgresUrl.parse(settings.url().get());
        url.properties(settings.caCertificate().get()); // Refuses a certificate that cannot be read.
        String servers = url.endpoints().stream()
                .map(endpoint -> endpoint.toLowerCase(Locale.ROOT).replaceFirst("^(localhost|\\[::1]):", "127.0.0.1:"))
                .sorted()
                .collect(Collectors.joining(","));

        return new Identity(List.of(servers, url.database(), common.dataSchema()), List.of(common.stateSchema()));
    }

    @Override
    public boolean takesTableDesign() {
        return true;
    }

    @Override
    public Destination open() {
        return new PostgresDestination(settings());
    }

    private PostgresSettings settings() {
        return new PostgresSettings(
                () -> config.get().resolveUrl(),
                () -> config.get().resolvePassword(),
                () -> Secret.resolveIfSet(config.get().caCertificate()),
                common.dataSchema(),
                common.stateSchema(),
                Objects.requireNonNullElse(common.maxConnections(), PostgresSettings.DEFAULT_MAX_CONNECTIONS),
                common.takeoverWait());
    }
}
