# Standard input:
#   {"id":"P1","amount":1.10}
# Standard output:
#   {"id":"P1","amount":1.10}
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: put-hbase-record}
spec:
  parameters: {zookeeper: "localhost:2181"}
  services:
    - {name: warehouse, hbase: {zookeeper: ["#{zookeeper}"]}}
  steps:
    - name: read
      readStdin: {}
    - name: store
      putHBaseRecord: {table: payments, columnFamily: d, rowKey: /id}
    - name: print
      writeStdout: {}
