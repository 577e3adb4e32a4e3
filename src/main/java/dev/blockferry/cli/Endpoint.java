package dev.blockferry.cli;

import dev.blockferry.api.access.Session;
import dev.blockferry.api.catalog.ConnectorList;
import dev.blockferry.api.catalog.DatasetPreview;
import dev.blockferry.api.catalog.DatasetReplies.DatasetContents;
import dev.blockferry.api.catalog.DatasetReplies.DatasetList;
import dev.blockferry.api.catalog.DatasetReplies.DatasetVersionList;
import dev.blockferry.api.catalog.DatasetReplies.Details;
import dev.blockferry.api.catalog.ProviderTest;
import dev.blockferry.api.job.ContractPreview;
import dev.blockferry.api.job.DryRunReport;
import dev.blockferry.api.job.ExportInfo;
import dev.blockferry.api.job.ExportInfo.ExportChange;
import dev.blockferry.api.job.ExportInfo.ExportList;
import dev.blockferry.api.job.ExportInfo.ExportPlan;
import dev.blockferry.api.job.JobEvent;
import dev.blockferry.api.job.JobEvent.JobEventList;
import dev.blockferry.api.job.JobHistory;
import dev.blockferry.api.job.JobInfo;
import dev.blockferry.api.job.JobInfo.JobCreated;
import dev.blockferry.api.job.JobInfo.JobList;
import dev.blockferry.api.job.JobProgress;
import dev.blockferry.api.job.JobTargets;
import dev.blockferry.api.job.OperationInfo;
import dev.blockferry.api.job.OperationInfo.OperationCreated;
import dev.blockferry.api.job.OperationInfo.OperationList;
import dev.blockferry.api.job.ProblemInfo.ProblemList;
import dev.blockferry.api.job.WorkerInfo;
import dev.blockferry.api.job.WorkerInfo.WorkerList;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Iterator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Every operation of the API, with the type of its reply. A test holds this list equal to the API document. */
record Endpoint<T>(String signature, Class<T> reply) {
    static final Endpoint<JsonNode> GET_HEALTH = untyped("GET /healthz");
    static final Endpoint<JsonNode> GET_READINESS = untyped("GET /readyz");
    static final Endpoint<Session> GET_SESSION = new Endpoint<>("GET /session", Session.class);

    static final Endpoint<ConnectorList> LIST_CONNECTORS = new Endpoint<>("GET /connectors", ConnectorList.class);

    static final Endpoint<ProviderTest> DRY_RUN_PROVIDER =
            new Endpoint<>("POST /providers/dry-run", ProviderTest.class);
    static final Endpoint<JsonNode> CREATE_PROVIDER = untyped("POST /providers");
    static final Endpoint<JsonNode> LIST_PROVIDERS = untyped("GET /providers");
    static final Endpoint<JsonNode> GET_PROVIDER = untyped("GET /providers/{}");
    static final Endpoint<JsonNode> REPLACE_PROVIDER = untyped("PUT /providers/{}");
    static final Endpoint<JsonNode> DELETE_PROVIDER = untyped("DELETE /providers/{}");
    static final Endpoint<ProviderTest> TEST_PROVIDER = new Endpoint<>("POST /providers/{}/test", ProviderTest.class);

    static final Endpoint<DatasetPreview> DRY_RUN_DATASET =
            new Endpoint<>("POST /datasets/dry-run", DatasetPreview.class);
    static final Endpoint<Details> REGISTER_DATASET = new Endpoint<>("POST /datasets", Details.class);
    static final Endpoint<DatasetList> LIST_DATASETS = new Endpoint<>("GET /datasets", DatasetList.class);
    static final Endpoint<JsonNode> DELETE_DATASET = untyped("DELETE /datasets/{}/{}");
    static final Endpoint<DatasetVersionList> LIST_VERSIONS =
            new Endpoint<>("GET /datasets/{}/{}/versions", DatasetVersionList.class);
    static final Endpoint<Details> GET_VERSION = new Endpoint<>("GET /datasets/{}/{}/versions/{}", Details.class);
    static final Endpoint<JsonNode> DELETE_VERSION = untyped("DELETE /datasets/{}/{}/versions/{}");
    static final Endpoint<DatasetContents> GET_CONTENTS =
            new Endpoint<>("GET /datasets/{}/{}/versions/{}/contents", DatasetContents.class);
    static final Endpoint<JsonNode> GET_MANIFEST = untyped("GET /datasets/{}/{}/versions/{}/manifest");

    static final Endpoint<ExportList> LIST_EXPORTS = new Endpoint<>("GET /exports", ExportList.class);
    static final Endpoint<ExportInfo> GET_EXPORT = new Endpoint<>("GET /exports/{}", ExportInfo.class);
    static final Endpoint<ExportChange> PUT_EXPORT = new Endpoint<>("PUT /exports/{}", ExportChange.class);
    static final Endpoint<ExportPlan> PLAN_EXPORT = new Endpoint<>("POST /exports/{}/plan", ExportPlan.class);
    static final Endpoint<ExportChange> PAUSE_EXPORT = new Endpoint<>("POST /exports/{}/pause", ExportChange.class);
    static final Endpoint<ExportChange> RESUME_EXPORT = new Endpoint<>("POST /exports/{}/resume", ExportChange.class);
    static final Endpoint<JsonNode> DELETE_EXPORT = untyped("DELETE /exports/{}");

    static final Endpoint<JobCreated> CREATE_JOB = new Endpoint<>("POST /jobs", JobCreated.class);
    static final Endpoint<DryRunReport> DRY_RUN_JOB = new Endpoint<>("POST /jobs/dry-run", DryRunReport.class);
    static final Endpoint<JobList> LIST_JOBS = new Endpoint<>("GET /jobs", JobList.class);
    static final Endpoint<JsonNode> PRUNE_JOBS = untyped("DELETE /jobs");
    static final Endpoint<JobInfo> GET_JOB = new Endpoint<>("GET /jobs/{}", JobInfo.class);
    static final Endpoint<JsonNode> DELETE_JOB = untyped("DELETE /jobs/{}");
    static final Endpoint<JsonNode> STOP_JOB = untyped("PUT /jobs/{}/stop");
    static final Endpoint<JobProgress> GET_PROGRESS = new Endpoint<>("GET /jobs/{}/progress", JobProgress.class);
    static final Endpoint<JobHistory> GET_HISTORY = new Endpoint<>("GET /jobs/{}/history", JobHistory.class);
    static final Endpoint<JobEventList> LIST_EVENTS = new Endpoint<>("GET /jobs/{}/events", JobEventList.class);
    static final Endpoint<JobEvent> GET_EVENT = new Endpoint<>("GET /jobs/{}/events/{}", JobEvent.class);

    static final Endpoint<OperationCreated> VERIFY_JOB = new Endpoint<>("POST /jobs/{}/verify", OperationCreated.class);
    static final Endpoint<OperationCreated> REPAIR_JOB = new Endpoint<>("POST /jobs/{}/repair", OperationCreated.class);
    static final Endpoint<OperationCreated> RESET_JOB = new Endpoint<>("POST /jobs/{}/reset", OperationCreated.class);
    static final Endpoint<OperationCreated> RAISE_FLOOR = new Endpoint<>("POST /jobs/{}/floor", OperationCreated.class);
    static final Endpoint<JobTargets> GET_TARGETS = new Endpoint<>("GET /jobs/{}/targets", JobTargets.class);
    static final Endpoint<OperationList> LIST_OPERATIONS = new Endpoint<>("GET /operations", OperationList.class);
    static final Endpoint<OperationInfo> GET_OPERATION = new Endpoint<>("GET /operations/{}", OperationInfo.class);
    static final Endpoint<JsonNode> STOP_OPERATION = untyped("PUT /operations/{}/stop");

    static final Endpoint<ContractPreview> PREVIEW_CONTRACTS =
            new Endpoint<>("POST /contracts/preview", ContractPreview.class);
    static final Endpoint<ProblemList> LIST_PROBLEMS = new Endpoint<>("GET /problems", ProblemList.class);
    static final Endpoint<JsonNode> DISMISS_PROBLEM = untyped("DELETE /problems/{}");

    static final Endpoint<WorkerList> LIST_WORKERS = new Endpoint<>("GET /workers", WorkerList.class);
    static final Endpoint<WorkerInfo> GET_WORKER = new Endpoint<>("GET /workers/{}", WorkerInfo.class);

    private static final Pattern VARIABLE = Pattern.compile("\\{}");

    /** For a reply that is empty, a manifest, or a connector's settings, whose record needs the connectors' libraries. */
    private static Endpoint<JsonNode> untyped(String signature) {
        return new Endpoint<>(signature, JsonNode.class);
    }

    Request<T> of(Object... variables) {
        Iterator<Object> next = Arrays.asList(variables).iterator();
        String[] parts = signature.split(" ", 2);
        return new Request<>(parts[0], VARIABLE.matcher(parts[1]).replaceAll(_ -> segment(next.next())), null, reply);
    }

    /** These three would be normalised away on the way, and so name another resource. */
    private static String segment(Object value) {
        if (value.toString().matches("\\.{0,2}")) {
            throw CommandFailure.usage("'" + value + "' is not a name.");
        }
        return encode(value);
    }

    private static String encode(Object value) {
        return URLEncoder.encode(value.toString(), StandardCharsets.UTF_8).replace("+", "%20");
    }

    record Request<T>(
            String method, String target, @Nullable JsonNode body, Class<T> reply) {
        Request<T> query(String name, @Nullable Object value) {
            if (value == null) {
                return this;
            }
            String separator = target.contains("?") ? "&" : "?";
            return new Request<>(method, target + separator + name + "=" + encode(value), body, reply);
        }

        Request<T> with(JsonNode body) {
            return new Request<>(method, target, body, reply);
        }
    }
}
