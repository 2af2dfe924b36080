# While it runs:
#   exec 3<>/dev/tcp/127.0.0.1/5140
#   printf '1 open 0\n2 syslog 5 hello\n' >&3
#   grep -qm1 '^2 rsp' <&3
# Standard output:
#   hello
apiVersion: weirline.dev/v1alpha1
kind: DataFlow
metadata: {name: listen-relp}
spec:
  steps:
    - name: listen
      listenRelp: {port: 5140}
    - name: print
      writeStdout: {}
