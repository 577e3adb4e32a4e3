# Operators use the settings under blockferry (docs/configuration.md). The rest wires the frameworks to them.
blockferry:
  bind: 127.0.0.1
  port: 1620

server:
  address: ${blockferry.bind}
  port: ${blockferry.port}
  shutdown: graceful
  # Kubernetes turns these on by default, which would let any caller choose the host that the server believes it is.
  forward-headers-strategy: none
  # Room for a JWT that lists many groups.
  max-http-request-header-size: 32KB
  compression:
    enabled: true
  tomcat:
    connection-timeout: 20s
    threads:
      max: 64
      min-spare: 2

spring:
  application:
    name: blockferry
  main:
    banner-mode: "off"
    log-startup-info: false
  lifecycle:
    timeout-per-shutdown-phase: 20s
  mvc:
    formcontent:
      filter:
        enabled: false
    servlet:
      load-on-startup: 1
  web:
    resources:
      add-mappings: false
      static-locations: []

springdoc:
  api-docs:
    path: /openapi
    version: openapi_3_0
  default-produces-media-type: application/json
  override-with-generic-response: false

logging:
  pattern:
    console: "%d{yyyy-MM-dd HH:mm:ss} %-5level %replace([job %X{job} %X{table}] ){'\\[job  \\] | (?=\\])', ''}%msg%n"
  level:
    root: warn
    # A failure to start is reported once, by Server.
    org.springframework.boot.SpringApplication: "off"
    org.springframework.boot.diagnostics: "off"
    org.springframework.boot.web.server.servlet.context: error
    org.springframework.boot.tomcat.TomcatStarter: "off"
    org.springdoc: error
    org.flywaydb: "off"
    io.zonky: "off"
    # Whoever meets a lost connection reports it, in one line.
    com.zaxxer.hikari: error
    org.springframework.jdbc.support.JdbcTransactionManager: "off"
    org.springframework.transaction: "off"
    # Callers' mistakes are answered, not logged.
    org.springframework.web: error
