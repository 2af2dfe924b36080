import com.bazaarvoice.jolt.Chainr;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Map;

/** Asks jolt-core what the chain `spec` makes of `input`, given `context`. */
final class Jolt {
    /** It reads numbers as Jolt's own reader does. */
    private static final ObjectMapper PLAIN = new ObjectMapper();

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        Cases.record(args[0], question -> {
            var context = (Map<String, Object>) read(question.get("context"));
            return Chainr.fromSpec(read(question.get("spec"))).transform(read(question.get("input")), context);
        });
    }

    private static Object read(JsonNode node) throws Exception {
        return node == null ? null : PLAIN.readValue(node.toString(), Object.class);
    }
}
