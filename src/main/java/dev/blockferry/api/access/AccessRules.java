package dev.blockferry.api.access;

import dev.blockferry.api.Refusals;
import dev.blockferry.boot.Role;
import dev.blockferry.boot.ServerSettings;
import dev.blockferry.error.RequestError;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.security.authentication.AuthenticationServiceException;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.oauth2.server.resource.InvalidBearerTokenException;
import org.springframework.security.oauth2.server.resource.web.authentication.BearerTokenAuthenticationConverter;
import org.springframework.security.oauth2.server.resource.web.authentication.BearerTokenAuthenticationFilter;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter.ReferrerPolicy;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;

/** Reading needs the right to read and everything else the right to write, except for what is listed as public. */
@Configuration(proxyBeanMethods = false)
@EnableWebSecurity
class AccessRules {
    private static final RequestMatcher PLAN =
            PathPatternRequestMatcher.pathPattern(HttpMethod.POST, "/exports/{name}/plan");
    private static final RequestMatcher PREVIEW =
            PathPatternRequestMatcher.pathPattern(HttpMethod.POST, "/contracts/preview");
    private static final String BEARER = "Bearer ";
    private static final String CONTENT_SECURITY_POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none';"
            + " base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

    @Bean
    SecurityFilterChain accessChain(
            HttpSecurity http, AccessSettings settings, ServerSettings server, Role role, PublicPaths publicPaths) {
        settings.requireFitFor(server.bind(), role.servesApi());
        if (settings.mode() != AuthMode.NONE) {
            http.addFilterBefore(bearerFilter(settings), AnonymousAuthenticationFilter.class);
        } else if (server.bind().isLoopbackAddress()) {
            http.addFilterBefore(new LocalCallers(), AnonymousAuthenticationFilter.class)
                    .anonymous(anonymous -> anonymous.authorities(List.of(Right.READ, Right.WRITE)));
        }
        // No cookie is ever set, so there is no session to forge a request with.
        return http.csrf(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .requestCache(AbstractHttpConfigurer::disable)
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
                .headers(headers -> headers.contentSecurityPolicy(csp -> csp.policyDirectives(CONTENT_SECURITY_POLICY))
                        .referrerPolicy(referrer -> referrer.policy(ReferrerPolicy.SAME_ORIGIN)))
                .authorizeHttpRequests(requests -> requests.requestMatchers(publicPaths)
                        .permitAll()
                        .requestMatchers(AccessRules::needsReadOnly)
                        .hasAuthority(Right.READ.getAuthority())
                        .anyRequest()
                        .hasAuthority(Right.WRITE.getAuthority()))
                .exceptionHandling(refusals -> refusals.authenticationEntryPoint(
                                (_, response, failure) -> unauthenticated(response, failure))
                        .accessDeniedHandler((request, response, _) -> Refusals.send(
                                response,
                                RequestError.FORBIDDEN,
                                needsReadOnly(request)
                                        ? "The token has neither the read role nor the admin role."
                                        : "This request needs the admin token or the admin role.")))
                .build();
    }

    /** A plan and a preview have a body, but write nothing. */
    private static boolean needsReadOnly(HttpServletRequest request) {
        return onlyReads(request) || PLAN.matches(request) || PREVIEW.matches(request);
    }

    static boolean onlyReads(HttpServletRequest request) {
        return HttpMethod.GET.matches(request.getMethod()) || HttpMethod.HEAD.matches(request.getMethod());
    }

    private static BearerTokenAuthenticationFilter bearerFilter(AccessSettings settings) {
        var converter = new BearerTokenAuthenticationConverter();
        converter.setBearerTokenResolver(AccessRules::bearerToken);
        BearerTokenAuthenticationFilter filter =
                new BearerTokenAuthenticationFilter(new BearerTokens(settings), converter);
        filter.setAuthenticationFailureHandler((_, response, failure) -> unauthenticated(response, failure));
        return filter;
    }

    /** Spring's own resolver refuses punctuation that generated passwords often have. */
    private static @Nullable String bearerToken(HttpServletRequest request) {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        return header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                ? header.substring(BEARER.length()).strip()
                : null;
    }

    private static void unauthenticated(HttpServletResponse response, AuthenticationException failure)
            throws IOException {
        if (failure instanceof AuthenticationServiceException) {
            Refusals.send(
                    response,
                    RequestError.IDENTITY_PROVIDER_UNAVAILABLE,
                    "The token cannot be checked, because the issuer's signing keys cannot be fetched. See the log.");
            return;
        }
        response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        Refusals.send(
                response,
                RequestError.UNAUTHENTICATED,
                failure instanceof InvalidBearerTokenException
                        ? "The bearer token is not valid. " + failure.getMessage()
                        : "Send the header Authorization: Bearer TOKEN, with a token that this process is set up to accept.");
    }
}
