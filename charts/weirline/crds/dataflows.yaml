# Generated from crds/src by `cargo run -p weirline-crds`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: dataflows.weirline.dev
spec:
  group: weirline.dev
  names:
    kind: DataFlow
    plural: dataflows
    shortNames:
    - flow
    singular: dataflow
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.readyReplicas
      name: Workers
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: An ingestion flow, and the workers that run it.
        properties:
          spec:
            description: A graph of steps that takes data in, changes it and delivers it.
            properties:
              autoscaling:
                description: Bounds on the number of workers.
                nullable: true
                properties:
                  maxReplicas:
                    description: "Checked, but not acted on: the operator does not scale on load."
                    format: int32
                    minimum: 1.0
                    type: integer
                  minReplicas:
                    default: 1
                    description: The operator runs this many workers.
                    format: int32
                    minimum: 1.0
                    type: integer
                  targetDrainTime:
                    description: "Checked, but not acted on: the operator does not scale on load."
                    nullable: true
                    type: string
                required:
                - maxReplicas
                type: object
              parameters:
                additionalProperties:
                  description: >-
                    IntOrString is a type that can hold an int32 or a string.  When used in JSON or
                    YAML marshalling and unmarshalling, it produces or consumes the inner type. 
                    This allows you to have, for example, a JSON field that can accept a name or number.
                  x-kubernetes-int-or-string: true
                description: >-
                  Values for `#{name}` in text settings. `##{name}` stands for the text
                  `#{name}`. `--param` overrides them.
                type: object
              schemas:
                description: Avro schemas that readers and writers refer to by name.
                items:
                  properties:
                    avro:
                      description: The Avro schema, as JSON text.
                      type: string
                    name:
                      description: What readers and writers call it.
                      type: string
                  required:
                  - avro
                  - name
                  type: object
                type: array
              services:
                description: Outside systems, by name.
                items:
                  description: A name, and exactly one type of service.
                  oneOf:
                  - required:
                    - kafka
                  - required:
                    - hbase
                  - required:
                    - schemaRegistry
                  - required:
                    - sftp
                  properties:
                    hbase:
                      description: An HBase 2 cluster, reached over its native RPC.
                      properties:
                        znodeParent:
                          default: /hbase
                          description: HBase's `zookeeper.znode.parent`.
                          type: string
                        zookeeper:
                          description: Its ZooKeeper servers, each `host:port`, or `host` for port 2181.
                          items:
                            type: string
                          minItems: 1
                          type: array
                      required:
                      - zookeeper
                      type: object
                    kafka:
                      description: A Kafka cluster.
                      properties:
                        brokers:
                          description: Brokers to ask first, each `host:port`.
                          items:
                            type: string
                          minItems: 1
                          type: array
                      required:
                      - brokers
                      type: object
                    name:
                      description: What steps call it. They need not name it if it is the only one of its type.
                      type: string
                    schemaRegistry:
                      description: >-
                        A schema registry with Confluent's API. Schemas are cached, and a subject's
                        latest is asked for every 5 minutes.
                      properties:
                        bearerToken:
                          description: "Sent as `Authorization: Bearer`."
                          nullable: true
                          properties:
                            secretKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  type: string
                              required:
                              - key
                              - name
                              type: object
                          required:
                          - secretKeyRef
                          type: object
                        password:
                          description: For basic authentication, with `username`.
                          nullable: true
                          properties:
                            secretKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  type: string
                              required:
                              - key
                              - name
                              type: object
                          required:
                          - secretKeyRef
                          type: object
                        secretHeaders:
                          additionalProperties:
                            description: >-
                              A key of a Secret in the flow's namespace. With `weirline run`, it is the file
                              NAME/KEY under `--secrets`.
                            properties:
                              secretKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    type: string
                                required:
                                - key
                                - name
                                type: object
                            required:
                            - secretKeyRef
                            type: object
                          description: Headers whose values are secret, such as an API key.
                          type: object
                        timeout:
                          description: How long one try may take. The default is `30s`.
                          nullable: true
                          type: string
                        tls:
                          description: For `https`. The server's certificate is always checked.
                          nullable: true
                          properties:
                            ca:
                              description: The authorities to trust, in PEM, in place of the system's.
                              nullable: true
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                            certificate:
                              description: Our own certificate and its chain, in PEM.
                              nullable: true
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                            privateKey:
                              description: Its key, in PEM.
                              nullable: true
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                          type: object
                        url:
                          description: Such as `https://registry:8081`. It may have a path.
                          type: string
                        username:
                          description: For basic authentication, with `password`.
                          nullable: true
                          type: string
                      required:
                      - url
                      type: object
                    sftp:
                      description: An SFTP server. It needs `privateKey`, `password`, or both.
                      properties:
                        address:
                          description: "`host:port`, or `host` for port 22."
                          type: string
                        insecureSkipHostKeyCheck:
                          default: false
                          description: Trusts whatever answers at the address, and gives it the password.
                          type: boolean
                        knownHosts:
                          description: >-
                            The server's key, in OpenSSH's `known_hosts` format. Without it, the error
                            shows the line to add.
                          nullable: true
                          properties:
                            secretKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  type: string
                              required:
                              - key
                              - name
                              type: object
                          required:
                          - secretKeyRef
                          type: object
                        passphrase:
                          description: Unlocks `privateKey`.
                          nullable: true
                          properties:
                            secretKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  type: string
                              required:
                              - key
                              - name
                              type: object
                          required:
                          - secretKeyRef
                          type: object
                        password:
                          description: >-
                            A key of a Secret in the flow's namespace. With `weirline run`, it is the file
                            NAME/KEY under `--secrets`.
                          nullable: true
                          properties:
                            secretKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  type: string
                              required:
                              - key
                              - name
                              type: object
                          required:
                          - secretKeyRef
                          type: object
                        privateKey:
                          description: In OpenSSH's format or in PEM.
                          nullable: true
                          properties:
                            secretKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  type: string
                              required:
                              - key
                              - name
                              type: object
                          required:
                          - secretKeyRef
                          type: object
                        timeout:
                          description: How long the server may stay silent. The default is `30s`.
                          nullable: true
                          type: string
                        username:
                          type: string
                      required:
                      - address
                      - username
                      type: object
                  required:
                  - name
                  type: object
                type: array
              steps:
                description: The graph.
                items:
                  description: A name, and exactly one type of step.
                  oneOf:
                  - required:
                    - listenTcp
                  - required:
                    - listenUdp
                  - required:
                    - listenSyslog
                  - required:
                    - listenRelp
                  - required:
                    - listenHttp
                  - required:
                    - consumeKafka
                  - required:
                    - listFiles
                  - required:
                    - generate
                  - required:
                    - readStdin
                  - required:
                    - convertRecord
                  - required:
                    - partitionRecord
                  - required:
                    - updateRecord
                  - required:
                    - joltTransformRecord
                  - required:
                    - queryRecord
                  - required:
                    - scriptedTransformRecord
                  - required:
                    - validateRecord
                  - required:
                    - routeOnAttribute
                  - required:
                    - updateAttribute
                  - required:
                    - evaluateJsonPath
                  - required:
                    - attributesToJson
                  - required:
                    - extractText
                  - required:
                    - replaceText
                  - required:
                    - splitJson
                  - required:
                    - splitText
                  - required:
                    - mergeContent
                  - required:
                    - compressContent
                  - required:
                    - log
                  - required:
                    - fetchFile
                  - required:
                    - invokeHttp
                  - required:
                    - publishKafka
                  - required:
                    - putHBaseRecord
                  - required:
                    - putFile
                  - required:
                    - writeStdout
                  - required:
                    - discard
                  properties:
                    attributesToJson:
                      description: Makes a JSON object of a message's attributes, with every value as text.
                      properties:
                        attributes:
                          description: >-
                            The names, in order. One that a message lacks is empty. Without this and
                            `matching`, all are taken.
                          items:
                            type: string
                          type: array
                        matching:
                          description: >-
                            A regex. Attributes whose name matches it whole are taken too, in the order of
                            their names.
                          nullable: true
                          type: string
                        toAttribute:
                          description: The attribute that gets the JSON. Left out, the JSON replaces the content.
                          nullable: true
                          type: string
                      type: object
                    compressContent:
                      description: Compresses or decompresses the content, and sets or deletes `mime.type`.
                      properties:
                        format:
                          description: |-
                            To compress, the default is `gzip`. To decompress, it is found from the first bytes, and content that is not
                            compressed passes as it is. `deflate` must be named.
                          enum:
                          - gzip
                          - deflate
                          - zstd
                          - bzip2
                          - xz
                          - lz4
                          - snappy
                          - null
                          nullable: true
                          type: string
                        level:
                          description: The default is the format's usual one, but 1 for `xz`.
                          maximum: 255.0
                          minimum: 0.0
                          nullable: true
                          type: integer
                        maxBytes:
                          description: A message that decompresses to more than this fails. The default is `32Mi`.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        mode:
                          description: "`compress`, which is the default, or `decompress`."
                          enum:
                          - compress
                          - decompress
                          - null
                          nullable: true
                          type: string
                      type: object
                    consumeKafka:
                      description: |-
                        Reads Kafka topics in a consumer group, and commits an offset once its message is delivered. A new group starts at
                        the earliest offset. Sets `kafka.topic`, `kafka.partition`, `kafka.offset`, `kafka.timestamp`, `kafka.key` and
                        `kafka.tombstone`.
                      properties:
                        groupId:
                          description: The consumer group. The flow's workers share its partitions.
                          type: string
                        reader:
                          nullable: true
                          oneOf:
                          - required:
                            - json
                          - required:
                            - avro
                          - required:
                            - csv
                          - required:
                            - lines
                          - required:
                            - syslog
                          properties:
                            avro:
                              description: >-
                                Container files, single objects of any of `schemas`, and bare datums. With
                                `registry`, Confluent's framing instead.
                              properties:
                                registry:
                                  description: A `schemaRegistry` service.
                                  nullable: true
                                  type: string
                                schema:
                                  description: >-
                                    The schema that records are to have, from `schemas`. Data that was written with
                                    another is converted.
                                  nullable: true
                                  type: string
                                writerSchema:
                                  description: The schema that bare datums were written with. The default is `schema`.
                                  nullable: true
                                  type: string
                              type: object
                            csv:
                              description: A record per row. Without a schema, every field is text.
                              properties:
                                charset:
                                  description: >-
                                    Such as `windows-1252`. The default is UTF-8, unless a byte order mark says
                                    otherwise.
                                  nullable: true
                                  type: string
                                columns:
                                  description: "The names, with `header: false`. The default is the schema's fields."
                                  items:
                                    type: string
                                  type: array
                                dateFormat:
                                  description: A Java pattern for the schema's dates. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                escape:
                                  description: >-
                                    A character, such as a backslash, that takes the next one as it is. By default
                                    there is none.
                                  nullable: true
                                  type: string
                                header:
                                  description: Whether a row names the columns. The default is true.
                                  nullable: true
                                  type: boolean
                                nullText:
                                  description: What stands for null, when it has no quotes.
                                  nullable: true
                                  type: string
                                quote:
                                  description: The default is `"`.
                                  nullable: true
                                  type: string
                                schema:
                                  description: A name from `schemas`, whose fields give the columns their types.
                                  nullable: true
                                  type: string
                                separator:
                                  description: >-
                                    One character. The default is the header's `,`, `;`, tab or `|`, and `,` where
                                    there is no header.
                                  nullable: true
                                  type: string
                                skipLines:
                                  description: >-
                                    Lines to pass over at the start. By default, a title above the header is
                                    recognised.
                                  maximum: 65535.0
                                  minimum: 0.0
                                  nullable: true
                                  type: integer
                                timeZone:
                                  description: The zone for `timestampFormat`. The default is UTC.
                                  nullable: true
                                  type: string
                                timestampFormat:
                                  description: A Java pattern for the schema's timestamps. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                trim:
                                  description: >-
                                    Drops spaces around fields. By default it does so if the header has a space
                                    after each separator.
                                  nullable: true
                                  type: boolean
                              type: object
                            json:
                              description: A JSON object per record. Numbers keep their spelling, and keys their order.
                              type: object
                            lines:
                              description: A line of text per message.
                              properties:
                                field:
                                  description: >-
                                    The field of a record that holds the line. Left out, lines are bytes and not
                                    records.
                                  nullable: true
                                  type: string
                              type: object
                            syslog:
                              description: A record per line of RFC 5424 or RFC 3164. Also sets the `syslog.*` attributes.
                              properties:
                                timeZone:
                                  description: >-
                                    The zone of timestamps that name none, such as `Europe/Berlin`. The default is
                                    UTC.
                                  nullable: true
                                  type: string
                              type: object
                          type: object
                        service:
                          description: A `kafka` service.
                          nullable: true
                          type: string
                        topics:
                          description: The topics' names.
                          items:
                            type: string
                          minItems: 1
                          type: array
                      required:
                      - groupId
                      - topics
                      type: object
                    convertRecord:
                      description: |-
                        Reads each message into records. With a `writer` they become one message again, and otherwise one each. A record
                        that cannot be read or written fails alone.
                      properties:
                        reader:
                          description: For messages that are still bytes. The default is `json`.
                          nullable: true
                          oneOf:
                          - required:
                            - json
                          - required:
                            - avro
                          - required:
                            - csv
                          - required:
                            - lines
                          - required:
                            - syslog
                          properties:
                            avro:
                              description: >-
                                Container files, single objects of any of `schemas`, and bare datums. With
                                `registry`, Confluent's framing instead.
                              properties:
                                registry:
                                  description: A `schemaRegistry` service.
                                  nullable: true
                                  type: string
                                schema:
                                  description: >-
                                    The schema that records are to have, from `schemas`. Data that was written with
                                    another is converted.
                                  nullable: true
                                  type: string
                                writerSchema:
                                  description: The schema that bare datums were written with. The default is `schema`.
                                  nullable: true
                                  type: string
                              type: object
                            csv:
                              description: A record per row. Without a schema, every field is text.
                              properties:
                                charset:
                                  description: >-
                                    Such as `windows-1252`. The default is UTF-8, unless a byte order mark says
                                    otherwise.
                                  nullable: true
                                  type: string
                                columns:
                                  description: "The names, with `header: false`. The default is the schema's fields."
                                  items:
                                    type: string
                                  type: array
                                dateFormat:
                                  description: A Java pattern for the schema's dates. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                escape:
                                  description: >-
                                    A character, such as a backslash, that takes the next one as it is. By default
                                    there is none.
                                  nullable: true
                                  type: string
                                header:
                                  description: Whether a row names the columns. The default is true.
                                  nullable: true
                                  type: boolean
                                nullText:
                                  description: What stands for null, when it has no quotes.
                                  nullable: true
                                  type: string
                                quote:
                                  description: The default is `"`.
                                  nullable: true
                                  type: string
                                schema:
                                  description: A name from `schemas`, whose fields give the columns their types.
                                  nullable: true
                                  type: string
                                separator:
                                  description: >-
                                    One character. The default is the header's `,`, `;`, tab or `|`, and `,` where
                                    there is no header.
                                  nullable: true
                                  type: string
                                skipLines:
                                  description: >-
                                    Lines to pass over at the start. By default, a title above the header is
                                    recognised.
                                  maximum: 65535.0
                                  minimum: 0.0
                                  nullable: true
                                  type: integer
                                timeZone:
                                  description: The zone for `timestampFormat`. The default is UTC.
                                  nullable: true
                                  type: string
                                timestampFormat:
                                  description: A Java pattern for the schema's timestamps. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                trim:
                                  description: >-
                                    Drops spaces around fields. By default it does so if the header has a space
                                    after each separator.
                                  nullable: true
                                  type: boolean
                              type: object
                            json:
                              description: A JSON object per record. Numbers keep their spelling, and keys their order.
                              type: object
                            lines:
                              description: A line of text per message.
                              properties:
                                field:
                                  description: >-
                                    The field of a record that holds the line. Left out, lines are bytes and not
                                    records.
                                  nullable: true
                                  type: string
                              type: object
                            syslog:
                              description: A record per line of RFC 5424 or RFC 3164. Also sets the `syslog.*` attributes.
                              properties:
                                timeZone:
                                  description: >-
                                    The zone of timestamps that name none, such as `Europe/Berlin`. The default is
                                    UTC.
                                  nullable: true
                                  type: string
                              type: object
                          type: object
                        writer:
                          description: Avro that is not a container holds one record, and so makes a message for each.
                          nullable: true
                          oneOf:
                          - required:
                            - json
                          - required:
                            - avro
                          - required:
                            - csv
                          - required:
                            - lines
                          properties:
                            avro:
                              description: A value that its type cannot hold exactly fails its record.
                              properties:
                                codec:
                                  description: Compresses a container's blocks.
                                  enum:
                                  - deflate
                                  - snappy
                                  - zstandard
                                  - bzip2
                                  - xz
                                  - null
                                  nullable: true
                                  type: string
                                framing:
                                  description: "`bare`, which is the default, `singleObject` or `container`."
                                  enum:
                                  - bare
                                  - singleObject
                                  - container
                                  - null
                                  nullable: true
                                  type: string
                                register:
                                  description: Registers `schema` if the subject lacks it.
                                  nullable: true
                                  type: boolean
                                registry:
                                  description: A `schemaRegistry` service. Each datum then has Confluent's framing.
                                  nullable: true
                                  type: string
                                schema:
                                  description: >-
                                    A name from `schemas`. With `registry` it may be left out, and is then the
                                    subject's latest.
                                  nullable: true
                                  type: string
                                subject:
                                  description: >-
                                    The registry's subject. For `publishKafka` the default is the topic and
                                    `-value`.
                                  nullable: true
                                  type: string
                                unknownFields:
                                  description: "What a field does that the schema lacks: `fail` its record, which is the default, or `drop` out of it."
                                  enum:
                                  - fail
                                  - drop
                                  - null
                                  nullable: true
                                  type: string
                              type: object
                            csv:
                              description: A row per record. Nested values are written as JSON.
                              properties:
                                charset:
                                  description: Such as `windows-1252`. The default is UTF-8.
                                  nullable: true
                                  type: string
                                columns:
                                  description: >-
                                    The default is the schema's fields, or else those of a message's records, or of
                                    the step's first record.
                                  items:
                                    type: string
                                  type: array
                                crlf:
                                  description: Ends rows as Windows does.
                                  nullable: true
                                  type: boolean
                                formulaGuard:
                                  description: >-
                                    Puts `'` before text that a spreadsheet would run as a formula. The default is
                                    true.
                                  nullable: true
                                  type: boolean
                                header:
                                  description: Whether a row names the columns. The default is true.
                                  nullable: true
                                  type: boolean
                                nullText:
                                  description: What stands for null. The default is nothing.
                                  nullable: true
                                  type: string
                                quote:
                                  description: The default is `"`.
                                  nullable: true
                                  type: string
                                quoteAll:
                                  description: Quotes every field but a null, and not only those that need it.
                                  nullable: true
                                  type: boolean
                                schema:
                                  description: A name from `schemas`, whose fields are the columns.
                                  nullable: true
                                  type: string
                                separator:
                                  description: One character. The default is `,`.
                                  nullable: true
                                  type: string
                                unknownFields:
                                  description: "What a field does that has no column: `fail` its record, which is the default, or `drop` out of it."
                                  enum:
                                  - fail
                                  - drop
                                  - null
                                  nullable: true
                                  type: string
                              type: object
                            json:
                              description: A JSON object per record, each on a line.
                              properties:
                                array:
                                  description: Puts the records of a message, a file or standard output in one array.
                                  nullable: true
                                  type: boolean
                                pretty:
                                  description: Indents each record over several lines.
                                  nullable: true
                                  type: boolean
                              type: object
                            lines:
                              description: A line of text per message.
                              properties:
                                field:
                                  description: >-
                                    The field of a record that holds the line. Left out, lines are bytes and not
                                    records.
                                  nullable: true
                                  type: string
                              type: object
                          type: object
                      type: object
                    discard:
                      description: Counts messages and throws them away.
                      type: object
                    dropOutputs:
                      description: |-
                        Outputs whose messages are thrown away. Any other output must be read, except `failure`, which otherwise goes to
                        the dead letters, and a sink's `success`.
                      items:
                        type: string
                      type: array
                    evaluateJsonPath:
                      description: |-
                        Takes values out of JSON, as attributes or as the new content. Text comes without its quotes, and an object or an
                        array as JSON.
                      properties:
                        attributes:
                          additionalProperties:
                            type: string
                          description: >-
                            A JSONPath for each attribute. Where it finds nothing or null, the attribute is
                            empty.
                          type: object
                        content:
                          description: >-
                            A JSONPath to the new content. With it, a message in which it finds nothing
                            goes to `unmatched`.
                          nullable: true
                          type: string
                      type: object
                    extractText:
                      description: |-
                        Sets attributes from the content. A message in which any regex matches goes to `matched`, which is the main output,
                        and the others to `unmatched`.
                      properties:
                        attributes:
                          additionalProperties:
                            type: string
                          description: |-
                            A regex for each attribute. `NAME` gets its first group, or the whole match if it has none. `NAME.0`, `NAME.1`
                            and so on get each group, and `NAME.GROUP` a named one.
                          minProperties: 1
                          type: object
                      required:
                      - attributes
                      type: object
                    fetchFile:
                      description: |-
                        Reads the files that a `listFiles` above it has found. With a `reader`, a file of any size is decompressed if it needs
                        that, and streamed as records with their `line.number`. Without one, each file is one message, byte for byte.
                      properties:
                        afterDelivery:
                          description: >-
                            What to do with a file once all that was made from it is acked. Left out, it
                            stays.
                          nullable: true
                          properties:
                            delete:
                              default: false
                              type: boolean
                            moveTo:
                              description: >-
                                A directory on the same service, as an expression that starts with a fixed one.
                                It is made if it is missing.
                              nullable: true
                              type: string
                          type: object
                        concurrency:
                          description: How many files are read at once, each over its own connection. The default is 8.
                          maximum: 255.0
                          minimum: 1.0
                          nullable: true
                          type: integer
                        maxBytes:
                          description: >-
                            The largest record, or without a `reader` the largest file. The default is
                            `16Mi`.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        reader:
                          nullable: true
                          oneOf:
                          - required:
                            - json
                          - required:
                            - avro
                          - required:
                            - csv
                          - required:
                            - lines
                          - required:
                            - syslog
                          properties:
                            avro:
                              description: >-
                                Container files, single objects of any of `schemas`, and bare datums. With
                                `registry`, Confluent's framing instead.
                              properties:
                                registry:
                                  description: A `schemaRegistry` service.
                                  nullable: true
                                  type: string
                                schema:
                                  description: >-
                                    The schema that records are to have, from `schemas`. Data that was written with
                                    another is converted.
                                  nullable: true
                                  type: string
                                writerSchema:
                                  description: The schema that bare datums were written with. The default is `schema`.
                                  nullable: true
                                  type: string
                              type: object
                            csv:
                              description: A record per row. Without a schema, every field is text.
                              properties:
                                charset:
                                  description: >-
                                    Such as `windows-1252`. The default is UTF-8, unless a byte order mark says
                                    otherwise.
                                  nullable: true
                                  type: string
                                columns:
                                  description: "The names, with `header: false`. The default is the schema's fields."
                                  items:
                                    type: string
                                  type: array
                                dateFormat:
                                  description: A Java pattern for the schema's dates. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                escape:
                                  description: >-
                                    A character, such as a backslash, that takes the next one as it is. By default
                                    there is none.
                                  nullable: true
                                  type: string
                                header:
                                  description: Whether a row names the columns. The default is true.
                                  nullable: true
                                  type: boolean
                                nullText:
                                  description: What stands for null, when it has no quotes.
                                  nullable: true
                                  type: string
                                quote:
                                  description: The default is `"`.
                                  nullable: true
                                  type: string
                                schema:
                                  description: A name from `schemas`, whose fields give the columns their types.
                                  nullable: true
                                  type: string
                                separator:
                                  description: >-
                                    One character. The default is the header's `,`, `;`, tab or `|`, and `,` where
                                    there is no header.
                                  nullable: true
                                  type: string
                                skipLines:
                                  description: >-
                                    Lines to pass over at the start. By default, a title above the header is
                                    recognised.
                                  maximum: 65535.0
                                  minimum: 0.0
                                  nullable: true
                                  type: integer
                                timeZone:
                                  description: The zone for `timestampFormat`. The default is UTC.
                                  nullable: true
                                  type: string
                                timestampFormat:
                                  description: A Java pattern for the schema's timestamps. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                trim:
                                  description: >-
                                    Drops spaces around fields. By default it does so if the header has a space
                                    after each separator.
                                  nullable: true
                                  type: boolean
                              type: object
                            json:
                              description: A JSON object per record. Numbers keep their spelling, and keys their order.
                              type: object
                            lines:
                              description: A line of text per message.
                              properties:
                                field:
                                  description: >-
                                    The field of a record that holds the line. Left out, lines are bytes and not
                                    records.
                                  nullable: true
                                  type: string
                              type: object
                            syslog:
                              description: A record per line of RFC 5424 or RFC 3164. Also sets the `syslog.*` attributes.
                              properties:
                                timeZone:
                                  description: >-
                                    The zone of timestamps that name none, such as `Europe/Berlin`. The default is
                                    UTC.
                                  nullable: true
                                  type: string
                              type: object
                          type: object
                      type: object
                    from:
                      description: >-
                        The inputs, each `step` or `step.output`. Left out, it is the main output of
                        the step above.
                      items:
                        type: string
                      minItems: 1
                      nullable: true
                      type: array
                    generate:
                      description: >-
                        Makes messages on a timer, in each worker. Under `--once` the timer fires once,
                        at once.
                      properties:
                        attributes:
                          additionalProperties:
                            type: string
                          description: Attributes to set, which `text` can use. Each is an expression.
                          type: object
                        count:
                          default: 1
                          description: How many messages to make each time.
                          minimum: 1.0
                          type: integer
                        cron:
                          description: "Instead of `interval`: five fields as in a CronJob, or six with the seconds first as in NiFi. Sunday is 0 or 7."
                          nullable: true
                          type: string
                        interval:
                          description: >-
                            The time from one firing to the next, of which the first is at the start. The
                            default is `1s`.
                          nullable: true
                          type: string
                        reader:
                          nullable: true
                          oneOf:
                          - required:
                            - json
                          - required:
                            - avro
                          - required:
                            - csv
                          - required:
                            - lines
                          - required:
                            - syslog
                          properties:
                            avro:
                              description: >-
                                Container files, single objects of any of `schemas`, and bare datums. With
                                `registry`, Confluent's framing instead.
                              properties:
                                registry:
                                  description: A `schemaRegistry` service.
                                  nullable: true
                                  type: string
                                schema:
                                  description: >-
                                    The schema that records are to have, from `schemas`. Data that was written with
                                    another is converted.
                                  nullable: true
                                  type: string
                                writerSchema:
                                  description: The schema that bare datums were written with. The default is `schema`.
                                  nullable: true
                                  type: string
                              type: object
                            csv:
                              description: A record per row. Without a schema, every field is text.
                              properties:
                                charset:
                                  description: >-
                                    Such as `windows-1252`. The default is UTF-8, unless a byte order mark says
                                    otherwise.
                                  nullable: true
                                  type: string
                                columns:
                                  description: "The names, with `header: false`. The default is the schema's fields."
                                  items:
                                    type: string
                                  type: array
                                dateFormat:
                                  description: A Java pattern for the schema's dates. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                escape:
                                  description: >-
                                    A character, such as a backslash, that takes the next one as it is. By default
                                    there is none.
                                  nullable: true
                                  type: string
                                header:
                                  description: Whether a row names the columns. The default is true.
                                  nullable: true
                                  type: boolean
                                nullText:
                                  description: What stands for null, when it has no quotes.
                                  nullable: true
                                  type: string
                                quote:
                                  description: The default is `"`.
                                  nullable: true
                                  type: string
                                schema:
                                  description: A name from `schemas`, whose fields give the columns their types.
                                  nullable: true
                                  type: string
                                separator:
                                  description: >-
                                    One character. The default is the header's `,`, `;`, tab or `|`, and `,` where
                                    there is no header.
                                  nullable: true
                                  type: string
                                skipLines:
                                  description: >-
                                    Lines to pass over at the start. By default, a title above the header is
                                    recognised.
                                  maximum: 65535.0
                                  minimum: 0.0
                                  nullable: true
                                  type: integer
                                timeZone:
                                  description: The zone for `timestampFormat`. The default is UTC.
                                  nullable: true
                                  type: string
                                timestampFormat:
                                  description: A Java pattern for the schema's timestamps. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                trim:
                                  description: >-
                                    Drops spaces around fields. By default it does so if the header has a space
                                    after each separator.
                                  nullable: true
                                  type: boolean
                              type: object
                            json:
                              description: A JSON object per record. Numbers keep their spelling, and keys their order.
                              type: object
                            lines:
                              description: A line of text per message.
                              properties:
                                field:
                                  description: >-
                                    The field of a record that holds the line. Left out, lines are bytes and not
                                    records.
                                  nullable: true
                                  type: string
                              type: object
                            syslog:
                              description: A record per line of RFC 5424 or RFC 3164. Also sets the `syslog.*` attributes.
                              properties:
                                timeZone:
                                  description: >-
                                    The zone of timestamps that name none, such as `Europe/Berlin`. The default is
                                    UTC.
                                  nullable: true
                                  type: string
                              type: object
                          type: object
                        text:
                          default: ""
                          description: Each message's content. An expression.
                          type: string
                        timeZone:
                          description: The zone of `cron`, such as `Europe/Berlin`. The default is UTC.
                          nullable: true
                          type: string
                      type: object
                    invokeHttp:
                      description: |-
                        Makes an HTTP request for each message, and gives the responses in the order of the messages. Faults of the
                        network, 401, 403, 408, 429 and 5xx are retried. Any other status but 2xx fails the message. Sets
                        `invokehttp.status.code`, and with the content `mime.type`.
                      properties:
                        bearerToken:
                          description: "Sent as `Authorization: Bearer`."
                          nullable: true
                          properties:
                            secretKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  type: string
                              required:
                              - key
                              - name
                              type: object
                          required:
                          - secretKeyRef
                          type: object
                        concurrency:
                          description: >-
                            How many requests may be under way. With 1, the server gets them in order too.
                            The default is 16.
                          maximum: 1024.0
                          minimum: 1.0
                          nullable: true
                          type: integer
                        headers:
                          additionalProperties:
                            type: string
                          description: >-
                            An expression for each header. `Content-Type` follows the content unless it is
                            given here.
                          type: object
                        maxResponseBytes:
                          description: A larger response fails its message. The default is `16Mi`.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        method:
                          description: The default is `GET`. `POST`, `PUT` and `PATCH` send the content.
                          enum:
                          - GET
                          - HEAD
                          - POST
                          - PUT
                          - PATCH
                          - DELETE
                          - null
                          nullable: true
                          type: string
                        password:
                          description: For basic authentication, with `username`.
                          nullable: true
                          properties:
                            secretKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  type: string
                              required:
                              - key
                              - name
                              type: object
                          required:
                          - secretKeyRef
                          type: object
                        responseAttribute:
                          description: >-
                            The attribute that gets the response's body. Left out, the body replaces the
                            content.
                          nullable: true
                          type: string
                        secretHeaders:
                          additionalProperties:
                            description: >-
                              A key of a Secret in the flow's namespace. With `weirline run`, it is the file
                              NAME/KEY under `--secrets`.
                            properties:
                              secretKeyRef:
                                properties:
                                  key:
                                    type: string
                                  name:
                                    type: string
                                required:
                                - key
                                - name
                                type: object
                            required:
                            - secretKeyRef
                            type: object
                          description: Headers whose values are secret, such as an API key.
                          type: object
                        timeout:
                          description: How long one try may take. The default is `30s`.
                          nullable: true
                          type: string
                        tls:
                          description: For `https`. The server's certificate is always checked.
                          nullable: true
                          properties:
                            ca:
                              description: The authorities to trust, in PEM, in place of the system's.
                              nullable: true
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                            certificate:
                              description: Our own certificate and its chain, in PEM.
                              nullable: true
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                            privateKey:
                              description: Its key, in PEM.
                              nullable: true
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                          type: object
                        url:
                          description: >-
                            An expression. What `${...}` inserts is percent-encoded, unless it starts the
                            URL or ends in `urlEncode()`.
                          type: string
                        username:
                          description: For basic authentication, with `password`.
                          nullable: true
                          type: string
                      required:
                      - url
                      type: object
                    joltTransformRecord:
                      description: >-
                        Reshapes each record with Jolt. A result that is an array becomes one record
                        per item. An empty result is a failure.
                      properties:
                        spec:
                          description: A chain of Jolt operations, as JSON text.
                          type: string
                      required:
                      - spec
                      type: object
                    listFiles:
                      description: |-
                        Makes a message for each file of a tree that is new or has changed, once it has stopped changing. The content is the
                        file's path below `directory`, as is `file.path`. Also sets `filename`, `path`, `absolute.path`, `file.size` and
                        `file.lastModifiedTime`.
                      properties:
                        concurrency:
                          description: >-
                            How many directories are read at once, each over its own connection. The
                            default is 4.
                          maximum: 255.0
                          minimum: 1.0
                          nullable: true
                          type: integer
                        datePartitions:
                          description: Leaves out the directories that are named for an old date.
                          nullable: true
                          properties:
                            format:
                              description: How the directories are named, such as `yyyyMMdd` or `yyyy/MM/dd`.
                              type: string
                            lookBack:
                              description: How far back to look, from the start of the last complete listing.
                              type: string
                            timeZone:
                              description: Such as `Europe/Berlin`. The default is UTC.
                              nullable: true
                              type: string
                          required:
                          - format
                          - lookBack
                          type: object
                        directory:
                          description: The top of the tree.
                          type: string
                        exclude:
                          description: Patterns for files and directories to leave out.
                          items:
                            type: string
                          type: array
                        followLinks:
                          default: false
                          description: Follows symbolic links, which are otherwise left out.
                          type: boolean
                        include:
                          description: >-
                            Patterns for a file's whole path below `directory`, such as `**/*.csv`. Left
                            out, every file is taken.
                          items:
                            type: string
                          type: array
                        includeHidden:
                          default: false
                          description: >-
                            Also takes hidden names, and those that uploads have until they are renamed
                            into place.
                          type: boolean
                        interval:
                          description: >-
                            The time from the end of one listing to the start of the next. The default is
                            `10s`.
                          nullable: true
                          type: string
                        maxSize:
                          nullable: true
                          x-kubernetes-int-or-string: true
                        minSize:
                          nullable: true
                          x-kubernetes-int-or-string: true
                        service:
                          description: >-
                            An `sftp` service. Left out, it is the local disk, which on a cluster must be
                            one of `workers.volumes`.
                          nullable: true
                          type: string
                        settleTime:
                          description: >-
                            How long a file must stay unchanged. The default is twice `interval`, and under
                            `--once` at most `5s`.
                          nullable: true
                          type: string
                      required:
                      - directory
                      type: object
                    listenHttp:
                      description: |-
                        Takes a message per HTTP POST, and answers 200 once it is synced to the queue on disk. Sets `mime.type`,
                        `restlistener.remote.source.host` and `restlistener.request.uri`.
                      properties:
                        concurrency:
                          description: Threads that read from the sockets. The default is one for every four cores.
                          maximum: 256.0
                          minimum: 1.0
                          nullable: true
                          type: integer
                        headers:
                          description: Request headers to keep as attributes of the same name.
                          items:
                            type: string
                          type: array
                        idleTimeout:
                          description: >-
                            Closes a connection that has sent nothing for this long. By default only HTTP
                            does, after 2 minutes.
                          nullable: true
                          type: string
                        maxBatchMessages:
                          description: >-
                            A batch closes at this many messages, or sooner when it is large or the queue
                            runs dry. The default is 4096.
                          maximum: 100000.0
                          minimum: 1.0
                          nullable: true
                          type: integer
                        maxConnections:
                          description: >-
                            Further connections wait to be accepted. The default is 16384, but 2048 for
                            HTTP.
                          minimum: 1.0
                          nullable: true
                          type: integer
                        maxMessageBytes:
                          description: The longest message. The default is `4Mi`, and `16Mi` for HTTP.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        maxQueueBytes:
                          description: >-
                            When this much waits in the queue on disk, senders are held back. The default
                            is `1Gi`.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        path:
                          description: The one path that is served. Left out, any is.
                          nullable: true
                          type: string
                        port:
                          description: The port to listen on, on every IPv4 and IPv6 address.
                          maximum: 65535.0
                          minimum: 1.0
                          type: integer
                        proxyProtocol:
                          description: >-
                            Each connection must start with a PROXY header, version 1 or 2, which names the
                            real sender.
                          nullable: true
                          type: boolean
                        reader:
                          nullable: true
                          oneOf:
                          - required:
                            - json
                          - required:
                            - avro
                          - required:
                            - csv
                          - required:
                            - lines
                          - required:
                            - syslog
                          properties:
                            avro:
                              description: >-
                                Container files, single objects of any of `schemas`, and bare datums. With
                                `registry`, Confluent's framing instead.
                              properties:
                                registry:
                                  description: A `schemaRegistry` service.
                                  nullable: true
                                  type: string
                                schema:
                                  description: >-
                                    The schema that records are to have, from `schemas`. Data that was written with
                                    another is converted.
                                  nullable: true
                                  type: string
                                writerSchema:
                                  description: The schema that bare datums were written with. The default is `schema`.
                                  nullable: true
                                  type: string
                              type: object
                            csv:
                              description: A record per row. Without a schema, every field is text.
                              properties:
                                charset:
                                  description: >-
                                    Such as `windows-1252`. The default is UTF-8, unless a byte order mark says
                                    otherwise.
                                  nullable: true
                                  type: string
                                columns:
                                  description: "The names, with `header: false`. The default is the schema's fields."
                                  items:
                                    type: string
                                  type: array
                                dateFormat:
                                  description: A Java pattern for the schema's dates. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                escape:
                                  description: >-
                                    A character, such as a backslash, that takes the next one as it is. By default
                                    there is none.
                                  nullable: true
                                  type: string
                                header:
                                  description: Whether a row names the columns. The default is true.
                                  nullable: true
                                  type: boolean
                                nullText:
                                  description: What stands for null, when it has no quotes.
                                  nullable: true
                                  type: string
                                quote:
                                  description: The default is `"`.
                                  nullable: true
                                  type: string
                                schema:
                                  description: A name from `schemas`, whose fields give the columns their types.
                                  nullable: true
                                  type: string
                                separator:
                                  description: >-
                                    One character. The default is the header's `,`, `;`, tab or `|`, and `,` where
                                    there is no header.
                                  nullable: true
                                  type: string
                                skipLines:
                                  description: >-
                                    Lines to pass over at the start. By default, a title above the header is
                                    recognised.
                                  maximum: 65535.0
                                  minimum: 0.0
                                  nullable: true
                                  type: integer
                                timeZone:
                                  description: The zone for `timestampFormat`. The default is UTC.
                                  nullable: true
                                  type: string
                                timestampFormat:
                                  description: A Java pattern for the schema's timestamps. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                trim:
                                  description: >-
                                    Drops spaces around fields. By default it does so if the header has a space
                                    after each separator.
                                  nullable: true
                                  type: boolean
                              type: object
                            json:
                              description: A JSON object per record. Numbers keep their spelling, and keys their order.
                              type: object
                            lines:
                              description: A line of text per message.
                              properties:
                                field:
                                  description: >-
                                    The field of a record that holds the line. Left out, lines are bytes and not
                                    records.
                                  nullable: true
                                  type: string
                              type: object
                            syslog:
                              description: A record per line of RFC 5424 or RFC 3164. Also sets the `syslog.*` attributes.
                              properties:
                                timeZone:
                                  description: >-
                                    The zone of timestamps that name none, such as `Europe/Berlin`. The default is
                                    UTC.
                                  nullable: true
                                  type: string
                              type: object
                          type: object
                        socketBufferBytes:
                          description: >-
                            The kernel's receive buffer. The default is `8Mi` for UDP, and for TCP the
                            kernel's own tuning.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        tls:
                          description: TLS 1.2 and 1.3. New connections use a renewed certificate with no restart.
                          nullable: true
                          properties:
                            certificate:
                              description: The certificate and its chain, in PEM.
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                            clientAuth:
                              description: "With `clientCa`: whether a client's certificate is `required`, which is the default, or `optional`."
                              enum:
                              - required
                              - optional
                              - null
                              nullable: true
                              type: string
                            clientCa:
                              description: >-
                                The authorities that sign clients' certificates, in PEM. Left out, clients are
                                not asked for one.
                              nullable: true
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                            privateKey:
                              description: Its key, in PEM.
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                          required:
                          - certificate
                          - privateKey
                          type: object
                      required:
                      - port
                      type: object
                    listenRelp:
                      description: |-
                        Takes messages over rsyslog's RELP, and confirms each once it is synced to the queue on disk. Sets `relp.sender` and
                        `relp.port`.
                      properties:
                        concurrency:
                          description: Threads that read from the sockets. The default is one for every four cores.
                          maximum: 256.0
                          minimum: 1.0
                          nullable: true
                          type: integer
                        idleTimeout:
                          description: >-
                            Closes a connection that has sent nothing for this long. By default only HTTP
                            does, after 2 minutes.
                          nullable: true
                          type: string
                        maxBatchMessages:
                          description: >-
                            A batch closes at this many messages, or sooner when it is large or the queue
                            runs dry. The default is 4096.
                          maximum: 100000.0
                          minimum: 1.0
                          nullable: true
                          type: integer
                        maxConnections:
                          description: >-
                            Further connections wait to be accepted. The default is 16384, but 2048 for
                            HTTP.
                          minimum: 1.0
                          nullable: true
                          type: integer
                        maxMessageBytes:
                          description: The longest message. The default is `4Mi`, and `16Mi` for HTTP.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        maxQueueBytes:
                          description: >-
                            When this much waits in the queue on disk, senders are held back. The default
                            is `1Gi`.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        port:
                          description: The port to listen on, on every IPv4 and IPv6 address.
                          maximum: 65535.0
                          minimum: 1.0
                          type: integer
                        proxyProtocol:
                          description: >-
                            Each connection must start with a PROXY header, version 1 or 2, which names the
                            real sender.
                          nullable: true
                          type: boolean
                        reader:
                          nullable: true
                          oneOf:
                          - required:
                            - json
                          - required:
                            - avro
                          - required:
                            - csv
                          - required:
                            - lines
                          - required:
                            - syslog
                          properties:
                            avro:
                              description: >-
                                Container files, single objects of any of `schemas`, and bare datums. With
                                `registry`, Confluent's framing instead.
                              properties:
                                registry:
                                  description: A `schemaRegistry` service.
                                  nullable: true
                                  type: string
                                schema:
                                  description: >-
                                    The schema that records are to have, from `schemas`. Data that was written with
                                    another is converted.
                                  nullable: true
                                  type: string
                                writerSchema:
                                  description: The schema that bare datums were written with. The default is `schema`.
                                  nullable: true
                                  type: string
                              type: object
                            csv:
                              description: A record per row. Without a schema, every field is text.
                              properties:
                                charset:
                                  description: >-
                                    Such as `windows-1252`. The default is UTF-8, unless a byte order mark says
                                    otherwise.
                                  nullable: true
                                  type: string
                                columns:
                                  description: "The names, with `header: false`. The default is the schema's fields."
                                  items:
                                    type: string
                                  type: array
                                dateFormat:
                                  description: A Java pattern for the schema's dates. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                escape:
                                  description: >-
                                    A character, such as a backslash, that takes the next one as it is. By default
                                    there is none.
                                  nullable: true
                                  type: string
                                header:
                                  description: Whether a row names the columns. The default is true.
                                  nullable: true
                                  type: boolean
                                nullText:
                                  description: What stands for null, when it has no quotes.
                                  nullable: true
                                  type: string
                                quote:
                                  description: The default is `"`.
                                  nullable: true
                                  type: string
                                schema:
                                  description: A name from `schemas`, whose fields give the columns their types.
                                  nullable: true
                                  type: string
                                separator:
                                  description: >-
                                    One character. The default is the header's `,`, `;`, tab or `|`, and `,` where
                                    there is no header.
                                  nullable: true
                                  type: string
                                skipLines:
                                  description: >-
                                    Lines to pass over at the start. By default, a title above the header is
                                    recognised.
                                  maximum: 65535.0
                                  minimum: 0.0
                                  nullable: true
                                  type: integer
                                timeZone:
                                  description: The zone for `timestampFormat`. The default is UTC.
                                  nullable: true
                                  type: string
                                timestampFormat:
                                  description: A Java pattern for the schema's timestamps. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                trim:
                                  description: >-
                                    Drops spaces around fields. By default it does so if the header has a space
                                    after each separator.
                                  nullable: true
                                  type: boolean
                              type: object
                            json:
                              description: A JSON object per record. Numbers keep their spelling, and keys their order.
                              type: object
                            lines:
                              description: A line of text per message.
                              properties:
                                field:
                                  description: >-
                                    The field of a record that holds the line. Left out, lines are bytes and not
                                    records.
                                  nullable: true
                                  type: string
                              type: object
                            syslog:
                              description: A record per line of RFC 5424 or RFC 3164. Also sets the `syslog.*` attributes.
                              properties:
                                timeZone:
                                  description: >-
                                    The zone of timestamps that name none, such as `Europe/Berlin`. The default is
                                    UTC.
                                  nullable: true
                                  type: string
                              type: object
                          type: object
                        socketBufferBytes:
                          description: >-
                            The kernel's receive buffer. The default is `8Mi` for UDP, and for TCP the
                            kernel's own tuning.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        tls:
                          description: TLS 1.2 and 1.3. New connections use a renewed certificate with no restart.
                          nullable: true
                          properties:
                            certificate:
                              description: The certificate and its chain, in PEM.
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                            clientAuth:
                              description: "With `clientCa`: whether a client's certificate is `required`, which is the default, or `optional`."
                              enum:
                              - required
                              - optional
                              - null
                              nullable: true
                              type: string
                            clientCa:
                              description: >-
                                The authorities that sign clients' certificates, in PEM. Left out, clients are
                                not asked for one.
                              nullable: true
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                            privateKey:
                              description: Its key, in PEM.
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                          required:
                          - certificate
                          - privateKey
                          type: object
                      required:
                      - port
                      type: object
                    listenSyslog:
                      description: |-
                        Takes syslog over TCP or UDP, through a synced queue on disk, and parses it with the `syslog` reader unless another
                        is given. Sets `syslog.sender`, `syslog.port` and `syslog.protocol`.
                      properties:
                        concurrency:
                          description: Threads that read from the sockets. The default is one for every four cores.
                          maximum: 256.0
                          minimum: 1.0
                          nullable: true
                          type: integer
                        delimiter:
                          description: The text between messages. The default is a newline.
                          nullable: true
                          type: string
                        framing:
                          description: |-
                            How a stream is cut into messages: at a `delimiter`, by `octetCount` as in RFC 6587, or as each message shows
                            with `detect`. The default is `detect` for syslog, and otherwise `delimiter`.
                          enum:
                          - delimiter
                          - octetCount
                          - detect
                          - null
                          nullable: true
                          type: string
                        idleTimeout:
                          description: >-
                            Closes a connection that has sent nothing for this long. By default only HTTP
                            does, after 2 minutes.
                          nullable: true
                          type: string
                        maxBatchMessages:
                          description: >-
                            A batch closes at this many messages, or sooner when it is large or the queue
                            runs dry. The default is 4096.
                          maximum: 100000.0
                          minimum: 1.0
                          nullable: true
                          type: integer
                        maxConnections:
                          description: >-
                            Further connections wait to be accepted. The default is 16384, but 2048 for
                            HTTP.
                          minimum: 1.0
                          nullable: true
                          type: integer
                        maxMessageBytes:
                          description: The longest message. The default is `4Mi`, and `16Mi` for HTTP.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        maxQueueBytes:
                          description: >-
                            When this much waits in the queue on disk, senders are held back. The default
                            is `1Gi`.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        port:
                          description: The port to listen on, on every IPv4 and IPv6 address.
                          maximum: 65535.0
                          minimum: 1.0
                          type: integer
                        protocol:
                          default: udp
                          description: "`udp`, which is the default, or `tcp`."
                          enum:
                          - tcp
                          - udp
                          type: string
                        proxyProtocol:
                          description: >-
                            Each connection must start with a PROXY header, version 1 or 2, which names the
                            real sender.
                          nullable: true
                          type: boolean
                        reader:
                          nullable: true
                          oneOf:
                          - required:
                            - json
                          - required:
                            - avro
                          - required:
                            - csv
                          - required:
                            - lines
                          - required:
                            - syslog
                          properties:
                            avro:
                              description: >-
                                Container files, single objects of any of `schemas`, and bare datums. With
                                `registry`, Confluent's framing instead.
                              properties:
                                registry:
                                  description: A `schemaRegistry` service.
                                  nullable: true
                                  type: string
                                schema:
                                  description: >-
                                    The schema that records are to have, from `schemas`. Data that was written with
                                    another is converted.
                                  nullable: true
                                  type: string
                                writerSchema:
                                  description: The schema that bare datums were written with. The default is `schema`.
                                  nullable: true
                                  type: string
                              type: object
                            csv:
                              description: A record per row. Without a schema, every field is text.
                              properties:
                                charset:
                                  description: >-
                                    Such as `windows-1252`. The default is UTF-8, unless a byte order mark says
                                    otherwise.
                                  nullable: true
                                  type: string
                                columns:
                                  description: "The names, with `header: false`. The default is the schema's fields."
                                  items:
                                    type: string
                                  type: array
                                dateFormat:
                                  description: A Java pattern for the schema's dates. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                escape:
                                  description: >-
                                    A character, such as a backslash, that takes the next one as it is. By default
                                    there is none.
                                  nullable: true
                                  type: string
                                header:
                                  description: Whether a row names the columns. The default is true.
                                  nullable: true
                                  type: boolean
                                nullText:
                                  description: What stands for null, when it has no quotes.
                                  nullable: true
                                  type: string
                                quote:
                                  description: The default is `"`.
                                  nullable: true
                                  type: string
                                schema:
                                  description: A name from `schemas`, whose fields give the columns their types.
                                  nullable: true
                                  type: string
                                separator:
                                  description: >-
                                    One character. The default is the header's `,`, `;`, tab or `|`, and `,` where
                                    there is no header.
                                  nullable: true
                                  type: string
                                skipLines:
                                  description: >-
                                    Lines to pass over at the start. By default, a title above the header is
                                    recognised.
                                  maximum: 65535.0
                                  minimum: 0.0
                                  nullable: true
                                  type: integer
                                timeZone:
                                  description: The zone for `timestampFormat`. The default is UTC.
                                  nullable: true
                                  type: string
                                timestampFormat:
                                  description: A Java pattern for the schema's timestamps. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                trim:
                                  description: >-
                                    Drops spaces around fields. By default it does so if the header has a space
                                    after each separator.
                                  nullable: true
                                  type: boolean
                              type: object
                            json:
                              description: A JSON object per record. Numbers keep their spelling, and keys their order.
                              type: object
                            lines:
                              description: A line of text per message.
                              properties:
                                field:
                                  description: >-
                                    The field of a record that holds the line. Left out, lines are bytes and not
                                    records.
                                  nullable: true
                                  type: string
                              type: object
                            syslog:
                              description: A record per line of RFC 5424 or RFC 3164. Also sets the `syslog.*` attributes.
                              properties:
                                timeZone:
                                  description: >-
                                    The zone of timestamps that name none, such as `Europe/Berlin`. The default is
                                    UTC.
                                  nullable: true
                                  type: string
                              type: object
                          type: object
                        socketBufferBytes:
                          description: >-
                            The kernel's receive buffer. The default is `8Mi` for UDP, and for TCP the
                            kernel's own tuning.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        tls:
                          description: TLS 1.2 and 1.3. New connections use a renewed certificate with no restart.
                          nullable: true
                          properties:
                            certificate:
                              description: The certificate and its chain, in PEM.
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                            clientAuth:
                              description: "With `clientCa`: whether a client's certificate is `required`, which is the default, or `optional`."
                              enum:
                              - required
                              - optional
                              - null
                              nullable: true
                              type: string
                            clientCa:
                              description: >-
                                The authorities that sign clients' certificates, in PEM. Left out, clients are
                                not asked for one.
                              nullable: true
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                            privateKey:
                              description: Its key, in PEM.
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                          required:
                          - certificate
                          - privateKey
                          type: object
                      required:
                      - port
                      type: object
                    listenTcp:
                      description: |-
                        Takes messages from TCP connections, through a synced queue on disk. Sets `tcp.sender`, `tcp.port` and
                        `line.number`.
                      properties:
                        concurrency:
                          description: Threads that read from the sockets. The default is one for every four cores.
                          maximum: 256.0
                          minimum: 1.0
                          nullable: true
                          type: integer
                        delimiter:
                          description: The text between messages. The default is a newline.
                          nullable: true
                          type: string
                        framing:
                          description: |-
                            How a stream is cut into messages: at a `delimiter`, by `octetCount` as in RFC 6587, or as each message shows
                            with `detect`. The default is `detect` for syslog, and otherwise `delimiter`.
                          enum:
                          - delimiter
                          - octetCount
                          - detect
                          - null
                          nullable: true
                          type: string
                        idleTimeout:
                          description: >-
                            Closes a connection that has sent nothing for this long. By default only HTTP
                            does, after 2 minutes.
                          nullable: true
                          type: string
                        maxBatchMessages:
                          description: >-
                            A batch closes at this many messages, or sooner when it is large or the queue
                            runs dry. The default is 4096.
                          maximum: 100000.0
                          minimum: 1.0
                          nullable: true
                          type: integer
                        maxConnections:
                          description: >-
                            Further connections wait to be accepted. The default is 16384, but 2048 for
                            HTTP.
                          minimum: 1.0
                          nullable: true
                          type: integer
                        maxMessageBytes:
                          description: The longest message. The default is `4Mi`, and `16Mi` for HTTP.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        maxQueueBytes:
                          description: >-
                            When this much waits in the queue on disk, senders are held back. The default
                            is `1Gi`.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        port:
                          description: The port to listen on, on every IPv4 and IPv6 address.
                          maximum: 65535.0
                          minimum: 1.0
                          type: integer
                        proxyProtocol:
                          description: >-
                            Each connection must start with a PROXY header, version 1 or 2, which names the
                            real sender.
                          nullable: true
                          type: boolean
                        reader:
                          nullable: true
                          oneOf:
                          - required:
                            - json
                          - required:
                            - avro
                          - required:
                            - csv
                          - required:
                            - lines
                          - required:
                            - syslog
                          properties:
                            avro:
                              description: >-
                                Container files, single objects of any of `schemas`, and bare datums. With
                                `registry`, Confluent's framing instead.
                              properties:
                                registry:
                                  description: A `schemaRegistry` service.
                                  nullable: true
                                  type: string
                                schema:
                                  description: >-
                                    The schema that records are to have, from `schemas`. Data that was written with
                                    another is converted.
                                  nullable: true
                                  type: string
                                writerSchema:
                                  description: The schema that bare datums were written with. The default is `schema`.
                                  nullable: true
                                  type: string
                              type: object
                            csv:
                              description: A record per row. Without a schema, every field is text.
                              properties:
                                charset:
                                  description: >-
                                    Such as `windows-1252`. The default is UTF-8, unless a byte order mark says
                                    otherwise.
                                  nullable: true
                                  type: string
                                columns:
                                  description: "The names, with `header: false`. The default is the schema's fields."
                                  items:
                                    type: string
                                  type: array
                                dateFormat:
                                  description: A Java pattern for the schema's dates. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                escape:
                                  description: >-
                                    A character, such as a backslash, that takes the next one as it is. By default
                                    there is none.
                                  nullable: true
                                  type: string
                                header:
                                  description: Whether a row names the columns. The default is true.
                                  nullable: true
                                  type: boolean
                                nullText:
                                  description: What stands for null, when it has no quotes.
                                  nullable: true
                                  type: string
                                quote:
                                  description: The default is `"`.
                                  nullable: true
                                  type: string
                                schema:
                                  description: A name from `schemas`, whose fields give the columns their types.
                                  nullable: true
                                  type: string
                                separator:
                                  description: >-
                                    One character. The default is the header's `,`, `;`, tab or `|`, and `,` where
                                    there is no header.
                                  nullable: true
                                  type: string
                                skipLines:
                                  description: >-
                                    Lines to pass over at the start. By default, a title above the header is
                                    recognised.
                                  maximum: 65535.0
                                  minimum: 0.0
                                  nullable: true
                                  type: integer
                                timeZone:
                                  description: The zone for `timestampFormat`. The default is UTC.
                                  nullable: true
                                  type: string
                                timestampFormat:
                                  description: A Java pattern for the schema's timestamps. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                trim:
                                  description: >-
                                    Drops spaces around fields. By default it does so if the header has a space
                                    after each separator.
                                  nullable: true
                                  type: boolean
                              type: object
                            json:
                              description: A JSON object per record. Numbers keep their spelling, and keys their order.
                              type: object
                            lines:
                              description: A line of text per message.
                              properties:
                                field:
                                  description: >-
                                    The field of a record that holds the line. Left out, lines are bytes and not
                                    records.
                                  nullable: true
                                  type: string
                              type: object
                            syslog:
                              description: A record per line of RFC 5424 or RFC 3164. Also sets the `syslog.*` attributes.
                              properties:
                                timeZone:
                                  description: >-
                                    The zone of timestamps that name none, such as `Europe/Berlin`. The default is
                                    UTC.
                                  nullable: true
                                  type: string
                              type: object
                          type: object
                        socketBufferBytes:
                          description: >-
                            The kernel's receive buffer. The default is `8Mi` for UDP, and for TCP the
                            kernel's own tuning.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        tls:
                          description: TLS 1.2 and 1.3. New connections use a renewed certificate with no restart.
                          nullable: true
                          properties:
                            certificate:
                              description: The certificate and its chain, in PEM.
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                            clientAuth:
                              description: "With `clientCa`: whether a client's certificate is `required`, which is the default, or `optional`."
                              enum:
                              - required
                              - optional
                              - null
                              nullable: true
                              type: string
                            clientCa:
                              description: >-
                                The authorities that sign clients' certificates, in PEM. Left out, clients are
                                not asked for one.
                              nullable: true
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                            privateKey:
                              description: Its key, in PEM.
                              properties:
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secretKeyRef
                              type: object
                          required:
                          - certificate
                          - privateKey
                          type: object
                      required:
                      - port
                      type: object
                    listenUdp:
                      description: >-
                        Takes a message per UDP datagram, through a synced queue on disk. Sets
                        `udp.sender` and `udp.port`.
                      properties:
                        concurrency:
                          description: Threads that read from the sockets. The default is one for every four cores.
                          maximum: 256.0
                          minimum: 1.0
                          nullable: true
                          type: integer
                        maxBatchMessages:
                          description: >-
                            A batch closes at this many messages, or sooner when it is large or the queue
                            runs dry. The default is 4096.
                          maximum: 100000.0
                          minimum: 1.0
                          nullable: true
                          type: integer
                        maxMessageBytes:
                          description: The longest message. The default is `4Mi`, and `16Mi` for HTTP.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        maxQueueBytes:
                          description: >-
                            When this much waits in the queue on disk, senders are held back. The default
                            is `1Gi`.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        port:
                          description: The port to listen on, on every IPv4 and IPv6 address.
                          maximum: 65535.0
                          minimum: 1.0
                          type: integer
                        reader:
                          nullable: true
                          oneOf:
                          - required:
                            - json
                          - required:
                            - avro
                          - required:
                            - csv
                          - required:
                            - lines
                          - required:
                            - syslog
                          properties:
                            avro:
                              description: >-
                                Container files, single objects of any of `schemas`, and bare datums. With
                                `registry`, Confluent's framing instead.
                              properties:
                                registry:
                                  description: A `schemaRegistry` service.
                                  nullable: true
                                  type: string
                                schema:
                                  description: >-
                                    The schema that records are to have, from `schemas`. Data that was written with
                                    another is converted.
                                  nullable: true
                                  type: string
                                writerSchema:
                                  description: The schema that bare datums were written with. The default is `schema`.
                                  nullable: true
                                  type: string
                              type: object
                            csv:
                              description: A record per row. Without a schema, every field is text.
                              properties:
                                charset:
                                  description: >-
                                    Such as `windows-1252`. The default is UTF-8, unless a byte order mark says
                                    otherwise.
                                  nullable: true
                                  type: string
                                columns:
                                  description: "The names, with `header: false`. The default is the schema's fields."
                                  items:
                                    type: string
                                  type: array
                                dateFormat:
                                  description: A Java pattern for the schema's dates. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                escape:
                                  description: >-
                                    A character, such as a backslash, that takes the next one as it is. By default
                                    there is none.
                                  nullable: true
                                  type: string
                                header:
                                  description: Whether a row names the columns. The default is true.
                                  nullable: true
                                  type: boolean
                                nullText:
                                  description: What stands for null, when it has no quotes.
                                  nullable: true
                                  type: string
                                quote:
                                  description: The default is `"`.
                                  nullable: true
                                  type: string
                                schema:
                                  description: A name from `schemas`, whose fields give the columns their types.
                                  nullable: true
                                  type: string
                                separator:
                                  description: >-
                                    One character. The default is the header's `,`, `;`, tab or `|`, and `,` where
                                    there is no header.
                                  nullable: true
                                  type: string
                                skipLines:
                                  description: >-
                                    Lines to pass over at the start. By default, a title above the header is
                                    recognised.
                                  maximum: 65535.0
                                  minimum: 0.0
                                  nullable: true
                                  type: integer
                                timeZone:
                                  description: The zone for `timestampFormat`. The default is UTC.
                                  nullable: true
                                  type: string
                                timestampFormat:
                                  description: A Java pattern for the schema's timestamps. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                trim:
                                  description: >-
                                    Drops spaces around fields. By default it does so if the header has a space
                                    after each separator.
                                  nullable: true
                                  type: boolean
                              type: object
                            json:
                              description: A JSON object per record. Numbers keep their spelling, and keys their order.
                              type: object
                            lines:
                              description: A line of text per message.
                              properties:
                                field:
                                  description: >-
                                    The field of a record that holds the line. Left out, lines are bytes and not
                                    records.
                                  nullable: true
                                  type: string
                              type: object
                            syslog:
                              description: A record per line of RFC 5424 or RFC 3164. Also sets the `syslog.*` attributes.
                              properties:
                                timeZone:
                                  description: >-
                                    The zone of timestamps that name none, such as `Europe/Berlin`. The default is
                                    UTC.
                                  nullable: true
                                  type: string
                              type: object
                          type: object
                        socketBufferBytes:
                          description: >-
                            The kernel's receive buffer. The default is `8Mi` for UDP, and for TCP the
                            kernel's own tuning.
                          nullable: true
                          x-kubernetes-int-or-string: true
                      required:
                      - port
                      type: object
                    log:
                      description: Writes a line to the worker's log for each message, and passes the message on.
                      properties:
                        attributes:
                          description: The attributes to show. Left out, all are.
                          items:
                            type: string
                          nullable: true
                          type: array
                        content:
                          description: Shows the first 1024 bytes of the content too.
                          nullable: true
                          type: boolean
                        level:
                          description: "`debug`, `info`, which is the default, `warn` or `error`."
                          enum:
                          - debug
                          - info
                          - warn
                          - error
                          - null
                          nullable: true
                          type: string
                        message:
                          description: The line's text. An expression.
                          nullable: true
                          type: string
                      type: object
                    mergeContent:
                      description: |-
                        Joins messages into one, which keeps the attributes that all of them share. It also closes early at a stop, and when
                        memory is short. Sets `merge.count` and `merge.reason`. A tombstone passes alone, after what came before it.
                      properties:
                        byAttribute:
                          description: >-
                            An attribute. Only messages that agree on it are merged, and order then holds
                            only among those.
                          nullable: true
                          type: string
                        demarcator:
                          description: The text between two messages. The default is a newline.
                          nullable: true
                          type: string
                        footer:
                          description: The text after the last.
                          nullable: true
                          type: string
                        header:
                          description: The text before the first.
                          nullable: true
                          type: string
                        maxAge:
                          description: >-
                            A merged message is closed this long after its first part came. The default is
                            `1s`.
                          nullable: true
                          type: string
                        maxBytes:
                          description: A merged message is closed before it grows past this. The default is `1Mi`.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        maxMessages:
                          description: The default is 1000.
                          minimum: 1.0
                          nullable: true
                          type: integer
                      type: object
                    name:
                      description: >-
                        Letters, digits, `-` and `_`. Metrics, dead letters and a listener's queue go
                        by this name.
                      type: string
                    partitionRecord:
                      description: >-
                        Sets attributes from each record's fields, so that expressions can use them.
                        Records stay in order.
                      properties:
                        attributes:
                          additionalProperties:
                            type: string
                          description: >-
                            A RecordPath for each attribute. Unless it selects exactly one scalar, the
                            attribute is unset.
                          minProperties: 1
                          type: object
                      required:
                      - attributes
                      type: object
                    publishKafka:
                      description: >-
                        Writes to a Kafka topic, and waits for all in-sync replicas. Keys go to the
                        same partitions as from Java.
                      properties:
                        key:
                          description: >-
                            A RecordPath, or an expression if it contains `${`. Left out, it is the
                            attribute `kafka.key`, if there is one.
                          nullable: true
                          type: string
                        service:
                          description: A `kafka` service.
                          nullable: true
                          type: string
                        topic:
                          description: The topic's name.
                          type: string
                        writer:
                          nullable: true
                          oneOf:
                          - required:
                            - json
                          - required:
                            - avro
                          - required:
                            - csv
                          - required:
                            - lines
                          properties:
                            avro:
                              description: A value that its type cannot hold exactly fails its record.
                              properties:
                                codec:
                                  description: Compresses a container's blocks.
                                  enum:
                                  - deflate
                                  - snappy
                                  - zstandard
                                  - bzip2
                                  - xz
                                  - null
                                  nullable: true
                                  type: string
                                framing:
                                  description: "`bare`, which is the default, `singleObject` or `container`."
                                  enum:
                                  - bare
                                  - singleObject
                                  - container
                                  - null
                                  nullable: true
                                  type: string
                                register:
                                  description: Registers `schema` if the subject lacks it.
                                  nullable: true
                                  type: boolean
                                registry:
                                  description: A `schemaRegistry` service. Each datum then has Confluent's framing.
                                  nullable: true
                                  type: string
                                schema:
                                  description: >-
                                    A name from `schemas`. With `registry` it may be left out, and is then the
                                    subject's latest.
                                  nullable: true
                                  type: string
                                subject:
                                  description: >-
                                    The registry's subject. For `publishKafka` the default is the topic and
                                    `-value`.
                                  nullable: true
                                  type: string
                                unknownFields:
                                  description: "What a field does that the schema lacks: `fail` its record, which is the default, or `drop` out of it."
                                  enum:
                                  - fail
                                  - drop
                                  - null
                                  nullable: true
                                  type: string
                              type: object
                            csv:
                              description: A row per record. Nested values are written as JSON.
                              properties:
                                charset:
                                  description: Such as `windows-1252`. The default is UTF-8.
                                  nullable: true
                                  type: string
                                columns:
                                  description: >-
                                    The default is the schema's fields, or else those of a message's records, or of
                                    the step's first record.
                                  items:
                                    type: string
                                  type: array
                                crlf:
                                  description: Ends rows as Windows does.
                                  nullable: true
                                  type: boolean
                                formulaGuard:
                                  description: >-
                                    Puts `'` before text that a spreadsheet would run as a formula. The default is
                                    true.
                                  nullable: true
                                  type: boolean
                                header:
                                  description: Whether a row names the columns. The default is true.
                                  nullable: true
                                  type: boolean
                                nullText:
                                  description: What stands for null. The default is nothing.
                                  nullable: true
                                  type: string
                                quote:
                                  description: The default is `"`.
                                  nullable: true
                                  type: string
                                quoteAll:
                                  description: Quotes every field but a null, and not only those that need it.
                                  nullable: true
                                  type: boolean
                                schema:
                                  description: A name from `schemas`, whose fields are the columns.
                                  nullable: true
                                  type: string
                                separator:
                                  description: One character. The default is `,`.
                                  nullable: true
                                  type: string
                                unknownFields:
                                  description: "What a field does that has no column: `fail` its record, which is the default, or `drop` out of it."
                                  enum:
                                  - fail
                                  - drop
                                  - null
                                  nullable: true
                                  type: string
                              type: object
                            json:
                              description: A JSON object per record, each on a line.
                              properties:
                                array:
                                  description: Puts the records of a message, a file or standard output in one array.
                                  nullable: true
                                  type: boolean
                                pretty:
                                  description: Indents each record over several lines.
                                  nullable: true
                                  type: boolean
                              type: object
                            lines:
                              description: A line of text per message.
                              properties:
                                field:
                                  description: >-
                                    The field of a record that holds the line. Left out, lines are bytes and not
                                    records.
                                  nullable: true
                                  type: string
                              type: object
                          type: object
                      required:
                      - topic
                      type: object
                    putFile:
                      description: |-
                        Writes to the local disk, which on a cluster must be one of `workers.volumes`. A file appears only when it is whole
                        and synced, and only then are its messages acked.
                      properties:
                        compression:
                          description: "`gzip` or `zstd`, which add `.gz` or `.zst` to the name."
                          enum:
                          - gzip
                          - zstd
                          - null
                          nullable: true
                          type: string
                        directory:
                          description: >-
                            An expression that starts with a fixed directory. No attribute can lead outside
                            that one.
                          type: string
                        filename:
                          description: |-
                            An expression. With `roll`, a time and a random part go before its extension. The default is the attribute
                            `filename` for a file per message, and else a name made from the step's.
                          nullable: true
                          type: string
                        onConflict:
                          description: |-
                            For a file per message, if a different file has that name: `fail`, which is the default, `replace` it, `ignore`
                            the message, or `rename` the new one.
                          enum:
                          - fail
                          - replace
                          - ignore
                          - rename
                          - null
                          nullable: true
                          type: string
                        roll:
                          description: Gathers messages in files. Left out, each message is a file.
                          nullable: true
                          properties:
                            maxAge:
                              description: A file is closed this long after its first message. The default is `1m`.
                              nullable: true
                              type: string
                            maxBytes:
                              description: >-
                                A file is closed before it grows past this, counted before compression. The
                                default is `128Mi`.
                              nullable: true
                              x-kubernetes-int-or-string: true
                          type: object
                        writer:
                          nullable: true
                          oneOf:
                          - required:
                            - json
                          - required:
                            - avro
                          - required:
                            - csv
                          - required:
                            - lines
                          properties:
                            avro:
                              description: A value that its type cannot hold exactly fails its record.
                              properties:
                                codec:
                                  description: Compresses a container's blocks.
                                  enum:
                                  - deflate
                                  - snappy
                                  - zstandard
                                  - bzip2
                                  - xz
                                  - null
                                  nullable: true
                                  type: string
                                framing:
                                  description: "`bare`, which is the default, `singleObject` or `container`."
                                  enum:
                                  - bare
                                  - singleObject
                                  - container
                                  - null
                                  nullable: true
                                  type: string
                                register:
                                  description: Registers `schema` if the subject lacks it.
                                  nullable: true
                                  type: boolean
                                registry:
                                  description: A `schemaRegistry` service. Each datum then has Confluent's framing.
                                  nullable: true
                                  type: string
                                schema:
                                  description: >-
                                    A name from `schemas`. With `registry` it may be left out, and is then the
                                    subject's latest.
                                  nullable: true
                                  type: string
                                subject:
                                  description: >-
                                    The registry's subject. For `publishKafka` the default is the topic and
                                    `-value`.
                                  nullable: true
                                  type: string
                                unknownFields:
                                  description: "What a field does that the schema lacks: `fail` its record, which is the default, or `drop` out of it."
                                  enum:
                                  - fail
                                  - drop
                                  - null
                                  nullable: true
                                  type: string
                              type: object
                            csv:
                              description: A row per record. Nested values are written as JSON.
                              properties:
                                charset:
                                  description: Such as `windows-1252`. The default is UTF-8.
                                  nullable: true
                                  type: string
                                columns:
                                  description: >-
                                    The default is the schema's fields, or else those of a message's records, or of
                                    the step's first record.
                                  items:
                                    type: string
                                  type: array
                                crlf:
                                  description: Ends rows as Windows does.
                                  nullable: true
                                  type: boolean
                                formulaGuard:
                                  description: >-
                                    Puts `'` before text that a spreadsheet would run as a formula. The default is
                                    true.
                                  nullable: true
                                  type: boolean
                                header:
                                  description: Whether a row names the columns. The default is true.
                                  nullable: true
                                  type: boolean
                                nullText:
                                  description: What stands for null. The default is nothing.
                                  nullable: true
                                  type: string
                                quote:
                                  description: The default is `"`.
                                  nullable: true
                                  type: string
                                quoteAll:
                                  description: Quotes every field but a null, and not only those that need it.
                                  nullable: true
                                  type: boolean
                                schema:
                                  description: A name from `schemas`, whose fields are the columns.
                                  nullable: true
                                  type: string
                                separator:
                                  description: One character. The default is `,`.
                                  nullable: true
                                  type: string
                                unknownFields:
                                  description: "What a field does that has no column: `fail` its record, which is the default, or `drop` out of it."
                                  enum:
                                  - fail
                                  - drop
                                  - null
                                  nullable: true
                                  type: string
                              type: object
                            json:
                              description: A JSON object per record, each on a line.
                              properties:
                                array:
                                  description: Puts the records of a message, a file or standard output in one array.
                                  nullable: true
                                  type: boolean
                                pretty:
                                  description: Indents each record over several lines.
                                  nullable: true
                                  type: boolean
                              type: object
                            lines:
                              description: A line of text per message.
                              properties:
                                field:
                                  description: >-
                                    The field of a record that holds the line. Left out, lines are bytes and not
                                    records.
                                  nullable: true
                                  type: string
                              type: object
                          type: object
                      required:
                      - directory
                      type: object
                    putHBaseRecord:
                      description: >-
                        Writes each record to an HBase row, with a text cell for each field. A field
                        that is null deletes its cell.
                      properties:
                        columnFamily:
                          description: The family of every cell.
                          type: string
                        rowKey:
                          description: >-
                            A RecordPath, or an expression if it contains `${`. A top-level field that is
                            the row key gets no cell.
                          type: string
                        service:
                          description: An `hbase` service.
                          nullable: true
                          type: string
                        table:
                          description: "`name` or `namespace:name`."
                          type: string
                      required:
                      - columnFamily
                      - rowKey
                      - table
                      type: object
                    queryRecord:
                      description: |-
                        Runs SQL on the table `FLOWFILE`. Each query is an output, and records that no query selects go to `unmatched`.
                        What spans records, such as `GROUP BY` or `ORDER BY`, covers one whole request or merged message, and is refused
                        directly on a stream. Sets `QueryRecord.Route`.
                      properties:
                        queries:
                          additionalProperties:
                            type: string
                          description: A query for each output.
                          minProperties: 1
                          type: object
                      required:
                      - queries
                      type: object
                    readStdin:
                      description: >-
                        Takes one message per line of standard input, or one per record with a
                        `reader`. Sets `line.number`.
                      properties:
                        reader:
                          nullable: true
                          oneOf:
                          - required:
                            - json
                          - required:
                            - avro
                          - required:
                            - csv
                          - required:
                            - lines
                          - required:
                            - syslog
                          properties:
                            avro:
                              description: >-
                                Container files, single objects of any of `schemas`, and bare datums. With
                                `registry`, Confluent's framing instead.
                              properties:
                                registry:
                                  description: A `schemaRegistry` service.
                                  nullable: true
                                  type: string
                                schema:
                                  description: >-
                                    The schema that records are to have, from `schemas`. Data that was written with
                                    another is converted.
                                  nullable: true
                                  type: string
                                writerSchema:
                                  description: The schema that bare datums were written with. The default is `schema`.
                                  nullable: true
                                  type: string
                              type: object
                            csv:
                              description: A record per row. Without a schema, every field is text.
                              properties:
                                charset:
                                  description: >-
                                    Such as `windows-1252`. The default is UTF-8, unless a byte order mark says
                                    otherwise.
                                  nullable: true
                                  type: string
                                columns:
                                  description: "The names, with `header: false`. The default is the schema's fields."
                                  items:
                                    type: string
                                  type: array
                                dateFormat:
                                  description: A Java pattern for the schema's dates. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                escape:
                                  description: >-
                                    A character, such as a backslash, that takes the next one as it is. By default
                                    there is none.
                                  nullable: true
                                  type: string
                                header:
                                  description: Whether a row names the columns. The default is true.
                                  nullable: true
                                  type: boolean
                                nullText:
                                  description: What stands for null, when it has no quotes.
                                  nullable: true
                                  type: string
                                quote:
                                  description: The default is `"`.
                                  nullable: true
                                  type: string
                                schema:
                                  description: A name from `schemas`, whose fields give the columns their types.
                                  nullable: true
                                  type: string
                                separator:
                                  description: >-
                                    One character. The default is the header's `,`, `;`, tab or `|`, and `,` where
                                    there is no header.
                                  nullable: true
                                  type: string
                                skipLines:
                                  description: >-
                                    Lines to pass over at the start. By default, a title above the header is
                                    recognised.
                                  maximum: 65535.0
                                  minimum: 0.0
                                  nullable: true
                                  type: integer
                                timeZone:
                                  description: The zone for `timestampFormat`. The default is UTC.
                                  nullable: true
                                  type: string
                                timestampFormat:
                                  description: A Java pattern for the schema's timestamps. The default is ISO 8601.
                                  nullable: true
                                  type: string
                                trim:
                                  description: >-
                                    Drops spaces around fields. By default it does so if the header has a space
                                    after each separator.
                                  nullable: true
                                  type: boolean
                              type: object
                            json:
                              description: A JSON object per record. Numbers keep their spelling, and keys their order.
                              type: object
                            lines:
                              description: A line of text per message.
                              properties:
                                field:
                                  description: >-
                                    The field of a record that holds the line. Left out, lines are bytes and not
                                    records.
                                  nullable: true
                                  type: string
                              type: object
                            syslog:
                              description: A record per line of RFC 5424 or RFC 3164. Also sets the `syslog.*` attributes.
                              properties:
                                timeZone:
                                  description: >-
                                    The zone of timestamps that name none, such as `Europe/Berlin`. The default is
                                    UTC.
                                  nullable: true
                                  type: string
                              type: object
                          type: object
                      type: object
                    renamedFrom:
                      description: >-
                        The name that a source had before, whose queue it takes over. Otherwise that
                        queue becomes dead letters.
                      nullable: true
                      type: string
                    replaceText:
                      description: Changes the content as text.
                      properties:
                        append:
                          description: An expression to put after the text.
                          nullable: true
                          type: string
                        byLine:
                          description: >-
                            Whether it works on each line by itself, without its line break. The default is
                            true.
                          nullable: true
                          type: boolean
                        literal:
                          description: >-
                            Instead of `regex`, plain text to replace. With neither, `replacement` replaces
                            all of the text.
                          nullable: true
                          type: string
                        prepend:
                          description: An expression to put before the text.
                          nullable: true
                          type: string
                        regex:
                          description: What to replace, wherever it matches.
                          nullable: true
                          type: string
                        replacement:
                          description: |-
                            An expression. With `regex`, `$1` is a group, and so is the attribute in `${'$1':toUpper()}`. A `$` in an
                            attribute's value stays as it is.
                          nullable: true
                          type: string
                      type: object
                    retry:
                      description: >-
                        When a step gives up on an outage and sends the messages to `failure`. Left
                        out, it never does.
                      nullable: true
                      properties:
                        maxAttempts:
                          description: Tries in all, the first included.
                          minimum: 1.0
                          nullable: true
                          type: integer
                        maxDuration:
                          description: Counted from the first try.
                          nullable: true
                          type: string
                      type: object
                    routeOnAttribute:
                      description: >-
                        Sends each message to every route whose condition holds, or else to
                        `unmatched`. Sets `RouteOnAttribute.Route`.
                      properties:
                        routes:
                          additionalProperties:
                            type: string
                          description: An expression that gives true or false for each output.
                          minProperties: 1
                          type: object
                      required:
                      - routes
                      type: object
                    scriptedTransformRecord:
                      description: |-
                        Runs a Luau script on each record, in a sandbox. It sees `record` and `attributes`, and returns a record, a list of
                        records, or `nil` to drop it.
                      properties:
                        maxMemory:
                          description: How much memory it may take for one record. The default is `16Mi`.
                          nullable: true
                          x-kubernetes-int-or-string: true
                        script:
                          description: The script's text.
                          type: string
                        timeout:
                          description: How long it may work on one record. The default is `1s`.
                          nullable: true
                          type: string
                      required:
                      - script
                      type: object
                    splitJson:
                      description: |-
                        Makes a message of each item of a JSON array. Sets `fragment.index`, from 0, `fragment.count` and
                        `fragment.identifier`. An empty array makes none.
                      properties:
                        path:
                          description: A JSONPath. A message in which it finds no array fails.
                          type: string
                      required:
                      - path
                      type: object
                    splitText:
                      description: |-
                        Cuts the content into messages of whole lines, without their last line break. Sets `fragment.index`, from 1,
                        `fragment.count`, `fragment.identifier` and `text.line.count`. A piece that has only empty lines is left out.
                      properties:
                        headerLines:
                          description: The first lines of the content, which each piece then starts with.
                          maximum: 65535.0
                          minimum: 0.0
                          nullable: true
                          type: integer
                        lines:
                          description: The most lines in a piece. The default is 1, or with `maxBytes` any number.
                          minimum: 1.0
                          nullable: true
                          type: integer
                        maxBytes:
                          description: A piece is closed before a further line would take it past this.
                          nullable: true
                          x-kubernetes-int-or-string: true
                      type: object
                    updateAttribute:
                      description: Sets and deletes attributes.
                      properties:
                        attributes:
                          additionalProperties:
                            type: string
                          description: >-
                            An expression for each attribute. They see the attributes that came in, and not
                            each other.
                          type: object
                        delete:
                          description: A regex. Attributes that came in with a name which matches it whole are deleted.
                          nullable: true
                          type: string
                      type: object
                    updateRecord:
                      description: Sets fields of each record. A field that does not exist yet is added.
                      properties:
                        updates:
                          description: Applied in turn.
                          items:
                            description: A `path`, and one of `value` and `from`.
                            oneOf:
                            - required:
                              - value
                            - required:
                              - from
                            properties:
                              from:
                                description: >-
                                  A RecordPath, which if it is relative starts at the field. No match gives null,
                                  and several give a record.
                                type: string
                              path:
                                description: A RecordPath to the fields to set.
                                type: string
                              value:
                                description: |-
                                  An expression, which also sees `field.name`, `field.value` and `field.type`. The result is text, unless it
                                  replaces a number or a boolean and spells one.
                                type: string
                            required:
                            - path
                            type: object
                          minItems: 1
                          type: array
                      required:
                      - updates
                      type: object
                    validateRecord:
                      description: |-
                        Sends each record that fits a schema to `valid`, which is the main output, and the others to `invalid` with the
                        reason in `validation.details`. It changes no record.
                      properties:
                        allowExtraFields:
                          description: Whether a record may have fields that the schema lacks. The default is true.
                          nullable: true
                          type: boolean
                        schema:
                          description: A name from `schemas`.
                          type: string
                        strictTypes:
                          description: >-
                            With false, text that is a number or a boolean counts as one, as CSV needs. The
                            default is true.
                          nullable: true
                          type: boolean
                      required:
                      - schema
                      type: object
                    writeStdout:
                      description: >-
                        Prints each message, and a newline after it unless it is Avro. A writer that
                        has a header or an array makes one document of them all.
                      properties:
                        writer:
                          nullable: true
                          oneOf:
                          - required:
                            - json
                          - required:
                            - avro
                          - required:
                            - csv
                          - required:
                            - lines
                          properties:
                            avro:
                              description: A value that its type cannot hold exactly fails its record.
                              properties:
                                codec:
                                  description: Compresses a container's blocks.
                                  enum:
                                  - deflate
                                  - snappy
                                  - zstandard
                                  - bzip2
                                  - xz
                                  - null
                                  nullable: true
                                  type: string
                                framing:
                                  description: "`bare`, which is the default, `singleObject` or `container`."
                                  enum:
                                  - bare
                                  - singleObject
                                  - container
                                  - null
                                  nullable: true
                                  type: string
                                register:
                                  description: Registers `schema` if the subject lacks it.
                                  nullable: true
                                  type: boolean
                                registry:
                                  description: A `schemaRegistry` service. Each datum then has Confluent's framing.
                                  nullable: true
                                  type: string
                                schema:
                                  description: >-
                                    A name from `schemas`. With `registry` it may be left out, and is then the
                                    subject's latest.
                                  nullable: true
                                  type: string
                                subject:
                                  description: >-
                                    The registry's subject. For `publishKafka` the default is the topic and
                                    `-value`.
                                  nullable: true
                                  type: string
                                unknownFields:
                                  description: "What a field does that the schema lacks: `fail` its record, which is the default, or `drop` out of it."
                                  enum:
                                  - fail
                                  - drop
                                  - null
                                  nullable: true
                                  type: string
                              type: object
                            csv:
                              description: A row per record. Nested values are written as JSON.
                              properties:
                                charset:
                                  description: Such as `windows-1252`. The default is UTF-8.
                                  nullable: true
                                  type: string
                                columns:
                                  description: >-
                                    The default is the schema's fields, or else those of a message's records, or of
                                    the step's first record.
                                  items:
                                    type: string
                                  type: array
                                crlf:
                                  description: Ends rows as Windows does.
                                  nullable: true
                                  type: boolean
                                formulaGuard:
                                  description: >-
                                    Puts `'` before text that a spreadsheet would run as a formula. The default is
                                    true.
                                  nullable: true
                                  type: boolean
                                header:
                                  description: Whether a row names the columns. The default is true.
                                  nullable: true
                                  type: boolean
                                nullText:
                                  description: What stands for null. The default is nothing.
                                  nullable: true
                                  type: string
                                quote:
                                  description: The default is `"`.
                                  nullable: true
                                  type: string
                                quoteAll:
                                  description: Quotes every field but a null, and not only those that need it.
                                  nullable: true
                                  type: boolean
                                schema:
                                  description: A name from `schemas`, whose fields are the columns.
                                  nullable: true
                                  type: string
                                separator:
                                  description: One character. The default is `,`.
                                  nullable: true
                                  type: string
                                unknownFields:
                                  description: "What a field does that has no column: `fail` its record, which is the default, or `drop` out of it."
                                  enum:
                                  - fail
                                  - drop
                                  - null
                                  nullable: true
                                  type: string
                              type: object
                            json:
                              description: A JSON object per record, each on a line.
                              properties:
                                array:
                                  description: Puts the records of a message, a file or standard output in one array.
                                  nullable: true
                                  type: boolean
                                pretty:
                                  description: Indents each record over several lines.
                                  nullable: true
                                  type: boolean
                              type: object
                            lines:
                              description: A line of text per message.
                              properties:
                                field:
                                  description: >-
                                    The field of a record that holds the line. Left out, lines are bytes and not
                                    records.
                                  nullable: true
                                  type: string
                              type: object
                          type: object
                      type: object
                  required:
                  - name
                  type: object
                minItems: 1
                type: array
              suspend:
                description: While this is true nothing is processed, and listeners keep queueing.
                nullable: true
                type: boolean
              workers:
                description: The pods that run the flow on Kubernetes.
                nullable: true
                properties:
                  image:
                    description: The default is the operator's own image.
                    nullable: true
                    type: string
                  replicas:
                    description: How many there are without `autoscaling`. The default is 1.
                    format: int32
                    minimum: 0.0
                    nullable: true
                    type: integer
                  resources:
                    description: >-
                      The worker container's requests and limits. Its memory budget and threads
                      follow the limits.
                    nullable: true
                    properties:
                      claims:
                        description: |-
                          Claims lists the names of resources, defined in spec.resourceClaims, that are used by this container.

                          This is an alpha field and requires enabling the DynamicResourceAllocation feature gate.

                          This field is immutable. It can only be set for containers.
                        items:
                          description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                          properties:
                            name:
                              description: >-
                                Name must match the name of one entry in pod.spec.resourceClaims of the Pod
                                where this field is used. It makes that resource available inside a container.
                              type: string
                            request:
                              description: >-
                                Request is the name chosen for a request in the referenced claim. If empty,
                                everything from the claim is made available, otherwise only the result of this
                                request.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                      limits:
                        additionalProperties:
                          description: |-
                            Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                            The serialization format is:

                            ``` <quantity>        ::= <signedNumber><suffix>

                            	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                            <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                            	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                            <decimalSI>       ::= m | "" | k | M | G | T | P | E

                            	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                            <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                            No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                            When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                            Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                            - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                            The sign will be omitted unless the number is negative.

                            Examples:

                            - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                            Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                            Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                            This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                          x-kubernetes-int-or-string: true
                        description: "Limits describes the maximum amount of compute resources allowed. More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/"
                        type: object
                      requests:
                        additionalProperties:
                          description: |-
                            Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                            The serialization format is:

                            ``` <quantity>        ::= <signedNumber><suffix>

                            	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                            <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                            	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                            <decimalSI>       ::= m | "" | k | M | G | T | P | E

                            	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                            <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                            No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                            When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                            Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                            - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                            The sign will be omitted unless the number is negative.

                            Examples:

                            - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                            Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                            Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                            This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                          x-kubernetes-int-or-string: true
                        description: "Requests describes the minimum amount of compute resources required. If Requests is omitted for a container, it defaults to Limits if that is explicitly specified, otherwise to an implementation-defined value. Requests cannot exceed Limits. More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/"
                        type: object
                    type: object
                  storage:
                    description: The volume that holds each worker's queues and dead letters.
                    nullable: true
                    properties:
                      maxDeadLetterBytes:
                        description: >-
                          When the dead letters take this much, messages that fail wait for room. The
                          default is `1Gi`.
                        nullable: true
                        x-kubernetes-int-or-string: true
                      size:
                        description: The default is `10Gi`.
                        nullable: true
                        x-kubernetes-int-or-string: true
                      storageClassName:
                        description: The default is the cluster's default class.
                        nullable: true
                        type: string
                    type: object
                  volumes:
                    description: Further volumes that every worker mounts, for `listFiles` and `putFile`.
                    items:
                      description: A name, a path, and exactly one source.
                      oneOf:
                      - required:
                        - persistentVolumeClaim
                      - required:
                        - nfs
                      properties:
                        mountPath:
                          description: Where it appears in the worker.
                          type: string
                        name:
                          type: string
                        nfs:
                          description: >-
                            Represents an NFS mount that lasts the lifetime of a pod. NFS volumes do not
                            support ownership management or SELinux relabeling.
                          properties:
                            path:
                              description: "path that is exported by the NFS server. More info: https://kubernetes.io/docs/concepts/storage/volumes#nfs"
                              type: string
                            readOnly:
                              description: "readOnly here will force the NFS export to be mounted with read-only permissions. Defaults to false. More info: https://kubernetes.io/docs/concepts/storage/volumes#nfs"
                              type: boolean
                            server:
                              description: "server is the hostname or IP address of the NFS server. More info: https://kubernetes.io/docs/concepts/storage/volumes#nfs"
                              type: string
                          required:
                          - path
                          - server
                          type: object
                        persistentVolumeClaim:
                          description: >-
                            PersistentVolumeClaimVolumeSource references the user's PVC in the same
                            namespace. This volume finds the bound PV and mounts that volume for the pod. A
                            PersistentVolumeClaimVolumeSource is, essentially, a wrapper around another type of
                            volume that is owned by someone else (the system).
                          properties:
                            claimName:
                              description: "claimName is the name of a PersistentVolumeClaim in the same namespace as the pod using this volume. More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#persistentvolumeclaims"
                              type: string
                            readOnly:
                              description: readOnly Will force the ReadOnly setting in VolumeMounts. Default false.
                              type: boolean
                          required:
                          - claimName
                          type: object
                      required:
                      - mountPath
                      - name
                      type: object
                    type: array
                type: object
            required:
            - steps
            type: object
          status:
            nullable: true
            properties:
              conditions:
                default: []
                description: "`Ready` is true when every worker runs the present spec."
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                default: 0
                description: The generation of the spec that this status is about.
                format: int64
                type: integer
              readyReplicas:
                default: 0
                description: Workers whose sources have started.
                format: int32
                type: integer
              replicas:
                default: 0
                description: Workers that should run.
                format: int32
                type: integer
            type: object
        required:
        - spec
        title: DataFlow
        type: object
    served: true
    storage: true
    subresources:
      status: {}
