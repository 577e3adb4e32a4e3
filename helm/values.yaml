# Replaces the prefix of every object's name.
fullnameOverride: ""

image:
  # Build the Dockerfile and push it to a registry that the cluster can reach.
  repository: blockferry
  # Defaults to the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The control database: a PostgreSQL outside this chart, named by a Secret that you create.
database:
  existingSecret: blockferry-database
  # Holds postgresql://user:password@host:5432/database
  urlKey: url
  # Set this if the Secret keeps the password apart from the URL.
  passwordKey: ""
  # Set this if the Secret holds the PEM certificates to trust under sslmode=verify-full. Pods mount them.
  caCertificateKey: ""
  # Connections per pod.
  poolSize: 10

auth:
  # A Secret with the keys admin-token, read-token (16+ characters each) and secret-key (32+).
  # Without one, the chart generates them once and keeps them through upgrades and uninstalls.
  # Tools that only render the chart, such as Argo CD, cannot keep them and need this set.
  existingSecret: ""
  # Also accept the JWTs of an OpenID Connect issuer.
  oidc:
    issuer: ""
    audience: ""
    jwksUrl: ""
    rolesClaim: roles
    adminRole: blockferry-admin
    readRole: blockferry-read

# The secrets that providers and datasets may refer to. They can reach no others.
providerSecrets:
  # Secrets whose keys become ${file:KEY}. A changed value is picked up without a restart.
  files: []
  # Variables that become ${NAME}. A changed value needs a restart.
  #   WAREHOUSE_PASSWORD: {secret: warehouse, key: password}
  env: {}

data:
  # Source folders, mounted read-only at /data/NAME in every pod. `volume` is any volume source.
  #   - name: amp
  #     volume: {persistentVolumeClaim: {claimName: amp-data}}
  volumes: []
  # More places where a dataset may lie, such as s3://bucket/prefix.
  roots: []

# An export file, which a hook Job applies after each install, upgrade and rollback. It goes into a ConfigMap,
# so refer to providerSecrets instead of writing secrets in it.
apply:
  # Its text, as from --set-file apply.file=blockferry.yaml
  file: ""
  # The text of the ABIs and manifests that it names, by relative path.
  files: {}
  # Also delete every named export that the file lacks.
  prune: false

log:
  format: json
  level: INFO

# More environment variables for both roles, in the form of a container's env.
env: []

controller:
  replicas: 2
  resources:
    requests: {cpu: 100m, memory: 768Mi}
    limits: {memory: 768Mi}
  # Rows in flight lie outside the heap, so leave room for them.
  javaOptions: -XX:MaxRAMPercentage=50
  # Size of /tmp.
  scratchSize: 1Gi
  env: []
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  disruptionBudget:
    enabled: true
    maxUnavailable: 1
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 4
    targetCPUUtilization: 80

worker:
  replicas: 2
  # Silence after which a worker's tables move to another.
  lease: 15s
  resources:
    requests: {cpu: "1", memory: 2Gi}
    limits: {memory: 2Gi}
  javaOptions: -XX:MaxRAMPercentage=50
  # Size of /tmp, where files for Snowflake are staged.
  scratchSize: 10Gi
  env: []
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  disruptionBudget:
    enabled: true
    maxUnavailable: 1
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 8
    targetCPUUtilization: 80

serviceAccount:
  create: true
  name: ""
  # For workload identity, such as eks.amazonaws.com/role-arn.
  annotations: {}

# These meet the "restricted" Pod Security Standard.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

service:
  type: ClusterIP
  port: 1620
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  # Required with an ingress, since tokens cross it, unless TLS ends before it.
  tlsSecret: ""
  tlsEndsUpstream: false
  annotations: {}

# Both need the Prometheus Operator.
metrics:
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}
  alerts:
    enabled: false
    labels: {}
    # Neither fires while blocks wait by design, for a job's commit interval or state heartbeat.
    stalledSeconds: 2100
    laggingSeconds: 2400
    idleSourceSeconds: 1800
