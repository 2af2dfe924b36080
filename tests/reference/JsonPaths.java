import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.PathNotFoundException;
import com.jayway.jsonpath.spi.json.JacksonJsonProvider;
import java.util.Collections;
import java.util.List;

/**
 * Jayway, set up as in NiFi. A selection answers `[value]`, or `[]` for "not found". An `edit` answers the document,
 * which stays as it is where the path is not found.
 */
final class JsonPaths {
    public static void main(String[] args) throws Exception {
        var configuration = Configuration.builder().jsonProvider(new JacksonJsonProvider()).build();
        Cases.record(args[0], question -> {
            var path = JsonPath.compile(question.get("path").asText());
            var document = JsonPath.using(configuration).parse(question.get("json").toString());
            try {
                if (question.has("edit")) return edit(document, path, question);
                return Collections.singletonList(document.read(path));
            } catch (PathNotFoundException absent) {
                return question.has("edit") ? document.json() : List.of();
            }
        });
    }

    static Object edit(DocumentContext document, JsonPath path, JsonNode question) {
        var value = new ObjectMapper().convertValue(question.get("value"), Object.class);
        return (switch (question.get("edit").asText()) {
            case "delete" -> document.delete(path);
            case "add" -> document.add(path, value);
            case "set" -> document.set(path, value);
            default -> document.put(path, question.get("key").asText(), value);
        }).json();
    }
}
