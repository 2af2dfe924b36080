# While it runs:
#   echo '<11>1 2027-01-02T09:30:00Z db1 kernel - - - disk is full' >/dev/tcp/127.0.0.1/5140
# Standard output:
#   disk is full
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: listen-syslog}
spec:
  steps:
    - name: listen
      listenSyslog: {port: 5140, protocol: tcp}
    - name: print
      writeStdout:
        writer: {lines: {field: message}}
