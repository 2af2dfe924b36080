import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes a library's answer into each case of a file, as `expected` or as `"error": true`. */
final class Cases {
    /** It keeps the digits of decimals. */
    static final ObjectMapper JSON = JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES).build();

    interface Library {
        /** Anything that Jackson can write. */
        Object answer(ObjectNode question) throws Exception;
    }

    static void record(String file, Library library) throws Exception {
        var lines = new ArrayList<String>();
        for (String line : Files.readAllLines(Path.of(file))) {
            var question = (ObjectNode) JSON.readTree(line);
            question.remove(List.of("expected", "error"));
            try {
                question.putPOJO("expected", library.answer(question.deepCopy()));
            } catch (Exception | AssertionError refusal) {
                System.err.printf("case %d is refused: %.200s%n", lines.size() + 1, refusal);
                question.put("error", true);
            }
            lines.add(JSON.writeValueAsString(question));
        }
        Files.write(Path.of(file), lines);
    }
}
