import java.util.LinkedHashMap;
import org.apache.nifi.attribute.expression.language.Query;
import org.apache.nifi.attribute.expression.language.StandardEvaluationContext;

/** Evaluates `expression` with `attributes`, as a processor evaluates a property. */
final class Expressions {
    public static void main(String[] args) throws Exception {
        Cases.record(args[0], question -> {
            var attributes = new LinkedHashMap<String, String>();
            question.path("attributes").fields().forEachRemaining(it -> attributes.put(it.getKey(), it.getValue().asText()));
            var query = Query.prepare(question.get("expression").asText());
            String text = query.evaluateExpressions(new StandardEvaluationContext(attributes), null);
            return text == null ? "" : text;
        });
    }
}
