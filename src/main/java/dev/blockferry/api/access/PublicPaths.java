package dev.blockferry.api.access;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.security.web.util.matcher.RequestMatcher;
import org.springframework.stereotype.Component;

/** What anyone may read: the probes, and files that are the same in every installation, such as the dashboard's. */
@Component
final class PublicPaths implements RequestMatcher {
    private static final String STATIC = "/static/";

    private final Set<String> paths = new HashSet<>(List.of(
            "/",
            "/index.html",
            "/healthz",
            "/readyz",
            "/session",
            "/docs",
            "/openapi",
            "/openapi.json",
            "/openapi.yaml",
            "/favicon.ico"));

    // Files are listed by name: a pattern such as *.js would also match an API path that ends so.
    PublicPaths() throws IOException {
        for (Resource file :
                new PathMatchingResourcePatternResolver().getResources("classpath*:" + STATIC + "**/*.*")) {
            String url = file.getURL().toString();
            paths.add(url.substring(url.lastIndexOf(STATIC) + STATIC.length() - 1));
        }
    }

    @Override
    public boolean matches(HttpServletRequest request) {
        String path = request.getServletPath();
        return AccessRules.onlyReads(request) && (paths.contains(path) || path.startsWith("/docs/"));
    }
}
