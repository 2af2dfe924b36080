package peer;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;

/** The measured flows. Each ends by adding what came out to the counter `out`. */
final class Flows {
    static final int LINE_BYTES = 188;
    private static final String STANDARD = "org.apache.nifi.processors.standard.";
    private static final String AVRO_READER = "org.apache.nifi.avro.AvroReader";
    private static final String JSON_READER = "org.apache.nifi.json.JsonTreeReader";
    private static final String JSON_WRITER = "org.apache.nifi.json.JsonRecordSetWriter";

    private final Canvas canvas;
    private final String address;
    private final String topic;
    private final Schema payment;

    Flows(Canvas canvas, String address, String topic) throws IOException {
        this.canvas = canvas;
        this.address = address;
        this.topic = topic;
        try (var text = Flows.class.getResourceAsStream("/payment.avsc")) {
            payment = new Schema.Parser().parse(new String(text.readAllBytes(), StandardCharsets.UTF_8));
        }
    }

    void draw(String name) throws Exception {
        switch (name) {
            case "record" -> routeAndReshape(consumeRecords());
            case "joined" -> routeAndReshape(consumeJoined());
            case "publish" -> {
                routeAndReshape(consumeRecords());
                publish();
            }
            case "classic" -> classic();
            case "tcp" -> listen();
            case "syslog" -> {
                listen();
                canvas.then(STANDARD + "CalculateRecordStats", "success", Map.of("severity", "/severity",
                        "Record Reader", canvas.service("org.apache.nifi.syslog.Syslog5424Reader", Map.of())));
            }
            default -> throw new IllegalArgumentException("no flow is named " + name);
        }
        String delta = switch (name) {
            case "classic" -> "${merge.count}";
            case "tcp" -> "${fileSize:plus(1):divide(" + LINE_BYTES + ")}";
            default -> "${record.count}";
        };
        canvas.then(STANDARD + "UpdateCounter", null, Map.of("Counter Name", "out", "Delta", delta));
    }

    /** The usual way to read records; a JSON writer was no faster. Returns the reader for its FlowFiles. */
    private String consumeRecords() throws Exception {
        canvas.then(KafkaSource.class.getName(), "success", Map.of("Brokers", address, "Topic", topic,
                "Max Poll Records", "10000", "Strategy", "record", "Record Reader", reader(AVRO_READER, payment),
                "Record Writer", canvas.service("org.apache.nifi.avro.AvroRecordSetWriter", Map.of())));
        return canvas.service(AVRO_READER, Map.of());
    }

    /** A shortcut that suits only bare Avro: an empty demarcator joins the messages without decoding them. */
    private String consumeJoined() throws Exception {
        canvas.then(KafkaSource.class.getName(), "success", Map.of("Brokers", address, "Topic", topic,
                "Max Poll Records", "10000", "Strategy", "joined"));
        return reader(AVRO_READER, payment);
    }

    /** The steps of examples/reconciliation.yaml, with its Jolt spec rewritten to cover a whole array of records. */
    private void routeAndReshape(String reader) throws Exception {
        canvas.then(STANDARD + "PartitionRecord", "success", Map.of("status", "/status",
                "Record Reader", reader, "Record Writer", canvas.service(JSON_WRITER, Map.of())));
        canvas.then(STANDARD + "RouteOnAttribute", "final", Map.of("final", "${status:in('SETTLED', 'REVERSED')}"));
        canvas.then(Release.JOLT, "success", Map.of("Jolt Specification", """
                [{"operation": "shift", "spec": {"*": {"payer": {"*": "[&2].payer_&"}, "*": "[&1].&"}}},
                 {"operation": "default", "spec": {"*": {"source": "ledger"}}}]"""));
    }

    private void publish() throws Exception {
        var fields = new ArrayList<Schema.Field>();
        for (var field : payment.getFields()) {
            if (field.name().equals("payer")) {
                field.schema().getFields().forEach(inner -> fields.add(new Schema.Field("payer_" + inner.name(), inner.schema())));
            } else {
                fields.add(new Schema.Field(field.name(), field.schema()));
            }
        }
        fields.add(new Schema.Field("source", Schema.create(Schema.Type.STRING)));
        canvas.then(KafkaSink.class.getName(), "success", Map.of("Brokers", address, "Topic", topic + "-out",
                "Record Reader", reader(JSON_READER, Schema.createRecord("Flat", null, null, false, fields)),
                "Record Writer", canvas.service(JSON_WRITER, Map.of("Output Grouping", "output-oneline"))));
    }

    /** The message-at-a-time style: envelopes of payments, split and merged again. */
    private void classic() throws Exception {
        var envelope = SchemaBuilder.record("Envelope").fields()
                .requiredString("kind").name("items").type().array().items(payment).noDefault().endRecord();
        canvas.then(KafkaSource.class.getName(), "success", Map.of("Brokers", address, "Topic", topic,
                "Max Poll Records", "1000", "Strategy", "flowfile"));
        canvas.then(STANDARD + "ConvertRecord", "success", Map.of("Record Reader", reader(AVRO_READER, envelope),
                "Record Writer", canvas.service(JSON_WRITER, Map.of("Output Grouping", "output-oneline"))));
        canvas.then(STANDARD + "EvaluateJsonPath", "matched", Map.of("Destination", "flowfile-attribute", "kind", "$.kind"));
        canvas.then(STANDARD + "RouteOnAttribute", "payments", Map.of("payments", "${kind:equals('payments')}"));
        canvas.then(STANDARD + "SplitJson", "split", Map.of("JsonPath Expression", "$.items"));
        canvas.then(Release.JOLT, "success", Map.of("Jolt Specification", """
                [{"operation": "shift", "spec": {"payer": {"*": "payer_&"}, "*": "&"}}]"""));
        canvas.then(STANDARD + "MergeContent", "merged", Map.of("Maximum Number of Entries", "1000",
                "Delimiter Strategy", "Text", "Demarcator", "\n"));
    }

    /** ListenSyslog cannot parse and batch at once, so the fast way is ListenTCP followed by a record reader. */
    private void listen() {
        canvas.then(STANDARD + "ListenTCP", "success", Map.of("Local Network Interface", "lo", "Port", address,
                "Max Batch Size", "10000", "Max Size of Message Queue", "100000"));
    }

    private String reader(String type, Schema schema) throws Exception {
        return canvas.service(type, Map.of("Schema Access Strategy", "schema-text-property", "Schema Text", schema.toString()));
    }
}
