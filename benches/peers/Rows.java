import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.TreeMap;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * HBase seen through its own client. `create` makes a table of 4 regions with the family `d`; `dump` prints each row
 * as a JSON object, with its key under "". `split` splits the region that holds ROW there, and `drop` deletes the table.
 *
 * <p>Usage: Rows create|dump|drop ZOOKEEPER TABLE, or Rows split ZOOKEEPER TABLE ROW.
 */
public final class Rows {
    static final byte[] FAMILY = Bytes.toBytes("d");

    static Connection connect(String zookeeper) throws IOException {
        var settings = HBaseConfiguration.create();
        settings.set("hbase.zookeeper.quorum", zookeeper);
        return ConnectionFactory.createConnection(settings);
    }

    public static void main(String[] args) throws IOException {
        var name = TableName.valueOf(args[2]);
        try (var hbase = connect(args[1])) {
            switch (args[0]) {
                case "create" -> create(hbase.getAdmin(), name);
                case "split" -> hbase.getAdmin().split(name, Bytes.toBytes(args[3]));
                case "drop" -> {
                    hbase.getAdmin().disableTable(name);
                    hbase.getAdmin().deleteTable(name);
                }
                default -> dump(hbase, name);
            }
        }
    }

    private static void create(Admin admin, TableName name) throws IOException {
        if (!name.getNamespaceAsString().equals(NamespaceDescriptor.DEFAULT_NAMESPACE_NAME_STR)) {
            admin.createNamespace(NamespaceDescriptor.create(name.getNamespaceAsString()).build());
        }
        var table = TableDescriptorBuilder.newBuilder(name).setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY));
        admin.createTable(table.build(), Bytes.toByteArrays(new String[] {"4", "8", "c"}));
    }

    private static void dump(Connection hbase, TableName name) throws IOException {
        var json = new ObjectMapper();
        try (var rows = hbase.getTable(name).getScanner(new Scan());
                var out = new PrintStream(new BufferedOutputStream(System.out), false, StandardCharsets.UTF_8)) {
            for (var row : rows) {
                var cells = new TreeMap<String, String>();
                cells.put("", Bytes.toStringBinary(row.getRow()));
                row.getFamilyMap(FAMILY).forEach((column, value) -> cells.put(Bytes.toString(column), Bytes.toString(value)));
                out.println(json.writeValueAsString(cells));
            }
        }
    }
}
