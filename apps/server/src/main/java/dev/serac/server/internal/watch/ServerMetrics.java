package dev.serac.server.internal.watch;

import dev.serac.server.internal.reply.Reply;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.DoubleSupplier;

/** Figures for Prometheus. Labels come from the table of routes and never from a request, so their number is bounded. */
public final class ServerMetrics {
    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final Counter requests = Counter.builder()
            .name("serac_requests_total")
            .help("Requests that were answered")
            .labelNames("route", "status")
            .withoutExemplars()
            .register(registry);
    private final Histogram durations = Histogram.builder()
            .name("serac_request_duration_seconds")
            .help("Time until a reply was ready")
            .labelNames("route")
            .classicOnly()
            .classicUpperBounds(0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10)
            .withoutExemplars()
            .register(registry);
    private final Counter maintenance = Counter.builder()
            .name("serac_maintenance_steps_total")
            .help("Steps of background maintenance")
            .labelNames("outcome")
            .withoutExemplars()
            .register(registry);
    private final Counter reports = Counter.builder()
            .name("serac_reports_total")
            .help("Scans and commits that engines reported")
            .labelNames("kind")
            .withoutExemplars()
            .register(registry);
    private final Counter reportedFiles = Counter.builder()
            .name("serac_reported_files_total")
            .help("Data files that those read or added")
            .labelNames("kind")
            .withoutExemplars()
            .register(registry);
    private final Counter reportedBytes = Counter.builder()
            .name("serac_reported_bytes_total")
            .help("The size of those files")
            .labelNames("kind")
            .withoutExemplars()
            .register(registry);

    public ServerMetrics() {
        Runtime java = Runtime.getRuntime();
        double startSeconds = System.currentTimeMillis() / 1000.0;
        gauge("serac_heap_used_bytes", "Java heap in use", () -> (double) (java.totalMemory() - java.freeMemory()));
        gauge("serac_heap_max_bytes", "The limit of the Java heap", () -> (double) java.maxMemory());
        gauge("serac_start_time_seconds", "When the server started, since 1970", () -> startSeconds);
    }

    public void request(String route, int status, long nanos) {
        requests.labelValues(route, String.valueOf(status)).inc();
        durations.labelValues(route).observe(nanos / 1e9);
    }

    public void maintenanceStep(boolean succeeded) {
        maintenance.labelValues(succeeded ? "done" : "failed").inc();
    }

    public void clientReport(ClientReport report) {
        reports.labelValues(report.kind()).inc();
        reportedFiles.labelValues(report.kind()).inc(report.files());
        reportedBytes.labelValues(report.kind()).inc(report.bytes());
    }

    public Reply reply() {
        PrometheusTextFormatWriter writer = PrometheusTextFormatWriter.create();
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            writer.write(text, registry.scrape());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Reply.bytes(writer.getContentType(), text.toByteArray());
    }

    private void gauge(String name, String help, DoubleSupplier value) {
        GaugeWithCallback.builder()
                .name(name)
                .help(help)
                .callback(gauge -> gauge.call(value.getAsDouble()))
                .register(registry);
    }
}
