package dev.blockferry.api;

import static dev.blockferry.app.RequestError.BODY_TOO_LARGE;
import static dev.blockferry.app.RequestError.INVALID_BODY;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Type;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.json.JsonMapper;

/** Lets through to a controller only one JSON object, of bounded size, whose text PostgreSQL can store. */
@ControllerAdvice
class BodyScreen extends RequestBodyAdviceAdapter {
    private static final int MAX_BYTES = 4 << 20;
    private static final int MAX_DEPTH = 100;
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    @Override
    public boolean supports(MethodParameter parameter, Type type, Class<? extends HttpMessageConverter<?>> converter) {
        return true;
    }

    @Override
    public HttpInputMessage beforeBodyRead(
            HttpInputMessage message,
            MethodParameter parameter,
            Type type,
            Class<? extends HttpMessageConverter<?>> converter)
            throws IOException {
        requireWithinLimit(message.getHeaders().getContentLength());
        byte[] body = message.getBody().readNBytes(MAX_BYTES + 1);
        requireWithinLimit(body.length);
        try (JsonParser parser = JSON.createParser(body)) {
            screen(parser);
        }
        return new HttpInputMessage() {
            @Override
            public InputStream getBody() {
                return new ByteArrayInputStream(body);
            }

            @Override
            public HttpHeaders getHeaders() {
                return message.getHeaders();
            }
        };
    }

    private static void requireWithinLimit(long bytes) {
        if (bytes > MAX_BYTES) {
            throw BODY_TOO_LARGE.because("The body is larger than the limit of %d MiB.".formatted(MAX_BYTES >> 20));
        }
    }

    private static void screen(JsonParser parser) {
        try {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw INVALID_BODY.because("The body must be a JSON object.");
            }
            while (!parser.streamReadContext().inRoot()) {
                JsonToken token = parser.nextToken();
                if (parser.streamReadContext().getNestingDepth() > MAX_DEPTH) {
                    throw INVALID_BODY.because("The body is nested more than %d levels deep.".formatted(MAX_DEPTH));
                }
                if ((token == JsonToken.VALUE_STRING || token == JsonToken.PROPERTY_NAME)
                        && !isStorable(parser.getString())) {
                    throw INVALID_BODY.because(field(parser) + " holds a NUL or half of a surrogate pair.");
                }
            }
            if (parser.nextToken() != null) {
                throw INVALID_BODY.because("The body goes on after its JSON object.");
            }
        } catch (StreamConstraintsException e) {
            throw INVALID_BODY.because("A name or a number in the body is too long.");
        } catch (JacksonException e) {
            if (String.valueOf(e.getOriginalMessage()).startsWith("Duplicate")) {
                throw INVALID_BODY.because(field(parser) + " is given twice.");
            }
            TokenStreamLocation at = e.getLocation() == null ? parser.currentLocation() : e.getLocation();
            throw INVALID_BODY.because(
                    "The body is not valid JSON at line %d, column %d.".formatted(at.getLineNr(), at.getColumnNr()));
        }
    }

    private static boolean isStorable(String text) {
        return text.codePoints().noneMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE);
    }

    private static String field(JsonParser parser) {
        String pointer = parser.streamReadContext().pathAsPointer().toString();
        return BodyErrors.shortened(pointer.replaceFirst("^/", "").replace('/', '.'));
    }
}
