# examples/reconciliation.yaml from `consume` on. The benchmark passes peers/payment.avsc as the schema.
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata:
  name: kafka-to-hbase
spec:
  services:
    - name: events
      kafka: {brokers: ["#{kafka}"]}
    - name: warehouse
      hbase: {zookeeper: ["#{zookeeper}"]}
  schemas:
    - {name: payment, avro: "#{schema}"}
  steps:
    - name: consume
      consumeKafka:
        topics: [payments]
        groupId: "#{group}"
        reader: {avro: {schema: payment}}
    - name: by-status
      partitionRecord:
        attributes: {status: /status}
    - name: route
      routeOnAttribute:
        routes:
          final: "${status:in('SETTLED', 'REVERSED')}"
      dropOutputs: [unmatched]
    - name: reshape
      from: [route.final]
      joltTransformRecord:
        spec: |
          [{"operation": "shift", "spec": {"payer": {"*": "payer_&"}, "*": "&"}},
           {"operation": "default", "spec": {"source": "ledger"}}]
    - name: store
      putHBaseRecord:
        table: "#{table}"
        columnFamily: d
        rowKey: /id
