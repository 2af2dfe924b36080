import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.nifi.record.path.RecordPath;
import org.apache.nifi.serialization.SimpleRecordSchema;
import org.apache.nifi.serialization.record.DataType;
import org.apache.nifi.serialization.record.MapRecord;
import org.apache.nifi.serialization.record.Record;
import org.apache.nifi.serialization.record.RecordField;
import org.apache.nifi.serialization.record.RecordFieldType;
import org.apache.nifi.serialization.record.util.DataTypeUtils;

/** What NiFi's RecordPath selects. An object is a record, except that one called `map` is a map. */
final class RecordPaths {
    public static void main(String[] args) throws Exception {
        var plain = new ObjectMapper();
        Cases.record(args[0], question -> {
            var record = (Record) toNifi("", plain.readValue(question.get("record").toString(), Map.class));
            var path = question.get("path").asText();
            var start = path.startsWith(".") ? RecordPath.compile("/").evaluate(record).getSelectedFields() : null;
            var result = RecordPath.compile(path).evaluate(record, start == null ? null : start.findFirst().get());
            var fields = result.getSelectedFields();
            return fields.map(field -> toJson(field.getValue())).toList();
        });
    }

    static Object toNifi(String name, Object json) {
        if (json instanceof List<?> items) return items.stream().map(item -> toNifi("", item)).toArray();
        if (!(json instanceof Map<?, ?> entries) || name.equals("map")) return json;
        var fields = new ArrayList<RecordField>();
        var values = new LinkedHashMap<String, Object>();
        entries.forEach((key, member) -> {
            var value = toNifi((String) key, member);
            fields.add(new RecordField((String) key, typeOf(value)));
            values.put((String) key, value);
        });
        return new MapRecord(new SimpleRecordSchema(fields), values);
    }

    static DataType typeOf(Object value) {
        var text = RecordFieldType.STRING.getDataType();
        if (value instanceof Map) return RecordFieldType.MAP.getMapDataType(text);
        if (value instanceof Object[] items) {
            return RecordFieldType.ARRAY.getArrayDataType(items.length == 0 ? text : typeOf(items[0]));
        }
        return DataTypeUtils.inferDataType(value, text);
    }

    static Object toJson(Object value) {
        if (value instanceof Date date) return Instant.ofEpochMilli(date.getTime()).toString();
        if (value instanceof Object[] items) return toJson(Arrays.asList(items));
        if (value instanceof Collection<?> items) return items.stream().map(RecordPaths::toJson).toList();
        if (value instanceof Record record) return toJson(record.toMap());
        if (!(value instanceof Map<?, ?> entries)) return value;
        var json = new LinkedHashMap<Object, Object>();
        entries.forEach((key, member) -> json.put(key, toJson(member)));
        return json;
    }
}
