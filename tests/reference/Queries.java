import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import org.apache.nifi.json.JsonRecordSetWriter;
import org.apache.nifi.json.JsonTreeReader;
import org.apache.nifi.processors.standard.QueryRecord;
import org.apache.nifi.util.TestRunners;

/** Runs each case's `sql` through the QueryRecord processor, over its `table` of Queries.tables.json. */
final class Queries {
    public static void main(String[] args) throws Exception {
        var tables = Cases.JSON.readTree(new File("Queries.tables.json"));
        Cases.record(args[0],
                question -> query(question.get("sql").asText(), tables.get(question.get("table").asText())));
    }

    static JsonNode query(String sql, JsonNode table) throws Exception {
        var runner = TestRunners.newTestRunner(QueryRecord.class);
        var reader = new JsonTreeReader();
        runner.addControllerService("reader", reader);
        runner.setProperty(reader, "schema-access-strategy", "schema-text-property");
        runner.setProperty(reader, "schema-text", table.get("schema").toString());
        runner.setProperty(reader, "Date Format", "yyyy-MM-dd");
        var writer = new JsonRecordSetWriter();
        runner.addControllerService("writer", writer);
        runner.setProperty(writer, "Date Format", "yyyy-MM-dd");
        runner.setProperty(writer, "Time Format", "HH:mm:ss.SSS");
        runner.setProperty(writer, "Timestamp Format", "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'");
        runner.enableControllerService(reader);
        runner.enableControllerService(writer);
        runner.setProperty("record-reader", "reader");
        runner.setProperty("record-writer", "writer");
        runner.setProperty("result", sql);
        runner.enqueue(table.get("rows").toString());
        runner.run();
        var results = runner.getFlowFilesForRelationship("result");
        if (results.isEmpty()) {
            var complaint = runner.getLogger().getErrorMessages().get(0).getMsg();
            throw new IllegalArgumentException(complaint.replaceFirst("^.*?\\]: ", ""));
        }
        return Cases.JSON.readTree(results.get(0).getContent());
    }
}
