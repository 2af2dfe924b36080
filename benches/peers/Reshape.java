import com.bazaarvoice.jolt.Chainr;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;

/** The route and reshape steps of examples/reconciliation.yaml: by the Jolt library, and written out by hand. */
final class Reshape {
    private static final Chainr SPEC = Chainr.fromSpec(List.of(
            Map.of("operation", "shift", "spec", Map.of("payer", Map.of("*", "payer_&"), "*", "&")),
            Map.of("operation", "default", "spec", Map.of("source", "ledger"))));

    static boolean isFinal(GenericRecord payment) {
        String status = payment.get("status").toString();
        return status.equals("SETTLED") || status.equals("REVERSED");
    }

    @SuppressWarnings("unchecked")
    static Map<String, Object> byJolt(GenericRecord payment) {
        return (Map<String, Object>) SPEC.transform(toMap(payment));
    }

    @SuppressWarnings("unchecked")
    static Map<String, Object> byHand(GenericRecord payment) {
        var flat = toMap(payment);
        ((Map<String, Object>) flat.remove("payer")).forEach((name, value) -> flat.put("payer_" + name, value));
        flat.put("source", "ledger");
        return flat;
    }

    private static Map<String, Object> toMap(GenericRecord record) {
        var map = new LinkedHashMap<String, Object>(64);
        for (var field : record.getSchema().getFields()) {
            map.put(field.name(), toPlain(record.get(field.pos()), field.schema()));
        }
        return map;
    }

    private static Object toPlain(Object value, Schema schema) {
        if (value instanceof GenericRecord nested) {
            return toMap(nested);
        } else if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            var bytes = (ByteBuffer) value;
            return new BigDecimal(new BigInteger(bytes.array(), 0, bytes.limit()), decimal.getScale());
        } else if (schema.getLogicalType() instanceof LogicalTypes.TimestampMillis) {
            return Instant.ofEpochMilli((Long) value);
        }
        return value;
    }
}
