#!/usr/bin/env bash
# Makes the logs in this directory: real failures of Helm, kubectl, kubeadm and etcd, on
# loopback. The cluster has no node, so a pod never becomes ready.
#
#   ./record.sh TOOLS    # as root; needs micromamba, Go, openssl, ip and python3
#
# TOOLS is a directory into which the programs are installed, once.
set -euo pipefail
out=$(cd "$(dirname "$0")" && pwd)
tools=$(realpath "$1")
work=$(mktemp -d)
trap 'kill -9 $(jobs -p) 2>/dev/null || true; wait 2>/dev/null; rm -rf "$work"' EXIT
cd "$work"

conda() { [[ -d $tools/$1 ]] || micromamba create -y -q -p "$tools/$1" -c conda-forge "${@:2}"; }
conda new kubernetes-server=1.34 kubernetes-client=1.34 kubernetes-helm=4 etcd=3.4
conda old kubernetes-helm=3 etcd=3.3

# conda-forge's etcd is older than the downgrade command, so that one is built from its source.
build_etcd() { # program, version, package, its entry point
  [[ -x $tools/$1 ]] || (
    mkdir "$1" && cd "$1" && go mod init build
    printf 'package main\nimport ("os"; m "%s")\nvar _ = os.Args\nfunc main() { m.%s }\n' "$3" "$4" >main.go
    go get "$3@$2" && go mod tidy && go build -o "$tools/$1"
  ) 2>/dev/null
}
build_etcd etcd-3.6 v3.6.18 go.etcd.io/etcd/server/v3/etcdmain 'Main(os.Args)'
build_etcd etcd-3.5 v3.5.37 go.etcd.io/etcd/server/v3/etcdmain 'Main(os.Args)'
build_etcd etcdctl v3.6.18 go.etcd.io/etcd/etcdctl/v3/ctlv3 'MustStart()'
# From here on there is no network but loopback.
if [[ -z ${ISOLATED:-} ]]; then
  modules=$(go env GOMODCACHE) ISOLATED=1 unshare --net "$out/record.sh" "$tools"
  exit
fi
ip link set lo up

ln -sf "$tools/new/bin/etcd" "$tools/etcd-3.4"
ln -sf "$tools/old/bin/etcd" "$tools/etcd-3.3"
export PATH=$tools:$tools/new/bin:$PATH HOME=$work KUBECONFIG=$work/kubeconfig

# record NAME runs the script on its input as a CI step would, and keeps what that prints.
record() {
  if bash -exo pipefail -c "$(cat)" 2>&1 | sed "s|$work|/shop|g; s|$modules|/go/pkg/mod|g; /KERNEL_VERSION/d" >"$out/$1.log"; then
    echo "$1 did not fail" >&2 && exit 1
  fi
}
await() { for _ in {1..120}; do "$@" &>/dev/null && return; sleep 1; done; return 1; }

## etcd

export ETCDCTL_ENDPOINTS=http://127.0.0.1:23790
etcd_at() { # port
  export ETCD_LISTEN_CLIENT_URLS=http://127.0.0.1:$1 ETCD_ADVERTISE_CLIENT_URLS=http://127.0.0.1:$1
  export ETCD_LISTEN_PEER_URLS=http://127.0.0.1:$(($1 + 1)) ETCD_INITIAL_ADVERTISE_PEER_URLS=http://127.0.0.1:$(($1 + 1))
  export ETCD_INITIAL_CLUSTER=default=$ETCD_LISTEN_PEER_URLS
}
start_etcd() { "etcd-$1" --data-dir "$2" &>/dev/null & member=$! && await etcdctl put cart 1 && sleep 6; }
stop_etcd() { kill "$member" && wait "$member" || true; }
etcd_at 23790

start_etcd 3.4 data-3.4 && stop_etcd
record etcd-older-binary <<<'timeout 20 etcd-3.3 --data-dir data-3.4'

start_etcd 3.6 data-3.6
record etcd-downgrade-too-far <<<'etcdctl downgrade validate 3.4'
stop_etcd
record etcd-downgrade-not-enabled <<<'timeout 20 etcd-3.5 --data-dir data-3.6 --log-level warn'

start_etcd 3.6 data-enabled
export member
record etcd-check-after-downgrade <<'END'
etcdctl downgrade validate 3.5
etcdctl downgrade enable 3.5
sleep 10
kill "$member"
sleep 3
timeout 15 etcd-3.5 --data-dir data-enabled 2>member.log &
sleep 12
grep -h "has been downgraded" member.log
wait || true
etcdctl get cart --command-timeout 1s
END
stop_etcd 2>/dev/null || true

## A cluster with no node

etcd_at 23792
etcd-3.6 --data-dir cluster &>/dev/null &
openssl genrsa -out accounts.key 2048 2>/dev/null
echo 'made-up-token,admin,1,system:masters' >tokens.csv
kube-apiserver --etcd-servers "$ETCD_LISTEN_CLIENT_URLS" --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port 26443 \
  --endpoint-reconciler-type none --cert-dir certs --token-auth-file tokens.csv --service-cluster-ip-range 10.0.0.0/24 \
  --service-account-key-file accounts.key --service-account-signing-key-file accounts.key --service-account-issuer https://issuer.example &>/dev/null &
await test -s certs/apiserver.crt
{
  kubectl config set-cluster local --server https://127.0.0.1:26443 --certificate-authority certs/apiserver.crt --embed-certs
  kubectl config set-credentials admin --token made-up-token
  kubectl config set-context local --cluster local --user admin
  kubectl config use-context local
} >/dev/null
await kubectl get --raw /readyz
kube-controller-manager --kubeconfig "$KUBECONFIG" --secure-port 0 --leader-elect=false --service-account-private-key-file accounts.key &>/dev/null &
await kubectl get serviceaccount default

## Helm. A release with no replicas is ready at once, and one with any never is.

mkdir -p shop/templates
printf 'apiVersion: v2\nname: shop\nversion: 1.0.0\n' >shop/Chart.yaml
printf 'replicas: 0\nhook: false\n' >shop/values.yaml
cat >shop/templates/shop.yaml <<'END'
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }} }
spec:
  replicas: {{ .Values.replicas }}
  strategy: {type: Recreate}
  selector: {matchLabels: {app: {{ .Release.Name }} }}
  template:
    metadata: {labels: {app: {{ .Release.Name }} }}
    spec: {containers: [{name: shop, image: registry.example/shop:{{ .Release.Revision }} }]}
{{- if .Values.hook }}
---
apiVersion: batch/v1
kind: Job
metadata: {name: {{ .Release.Name }}-migrate, annotations: {helm.sh/hook: pre-rollback}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: migrate, image: registry.example/migrate}]}}}
{{- end }}
END

record_helm() { # major version, the flag that rolls a failed upgrade back
  local name=shop$1 upgrade="--timeout 4s"
  record "helm$1-upgrade-rolled-back" <<END
helm install $name-a shop --wait
helm upgrade $name-a shop --set replicas=1 $2 $upgrade
END
  record "helm$1-upgrade-and-its-rollback-fail" <<END
helm install $name-b shop --set hook=true --wait
helm upgrade $name-b shop --set replicas=1 $2 $upgrade
END
  record "helm$1-rollback-times-out" <<END
helm install $name-c shop --set replicas=1
helm upgrade $name-c shop --set replicas=0 --wait
helm rollback $name-c 1 --wait --timeout 4s
END
  record "helm$1-rollback-hook-fails" <<END
helm install $name-d shop --set hook=true
helm upgrade $name-d shop --set hook=false
helm rollback $name-d 1 --timeout 4s
END
  record "helm$1-rollback-to-no-revision" <<END
helm install $name-e shop
helm rollback $name-e 7
END
  record "helm$1-check-after-rollback" <<END
helm install $name-f shop
helm upgrade $name-f shop --wait
helm rollback $name-f 1 --wait
kubectl get service $name-f
END
}
record_helm 4 --rollback-on-failure
PATH=$tools/old/bin:$PATH record_helm 3 --atomic

## kubectl

deploy() { echo "kubectl create deployment $1 --image registry.example/shop:1 --replicas $2
kubectl patch deployment $1 -p '{\"spec\": {\"progressDeadlineSeconds\": 3}}'"; }
record kubectl-update-stalls <<END
$(deploy a 1)
kubectl set image deployment/a shop=registry.example/shop:2
kubectl rollout status deployment/a --timeout 30s
END
record kubectl-undo-stalls <<END
$(deploy b 1)
kubectl set image deployment/b shop=registry.example/shop:2
sleep 1
kubectl rollout undo deployment/b
kubectl rollout status deployment/b --timeout 30s
END
record kubectl-undo-to-no-revision <<END
$(deploy c 0)
sleep 1
kubectl rollout undo deployment/c --to-revision 7
END
record kubectl-check-after-undo <<END
$(deploy d 0)
kubectl set image deployment/d shop=registry.example/shop:2
sleep 1
kubectl rollout undo deployment/d
kubectl rollout status deployment/d --timeout 30s
kubectl get service d
END

## kubeadm, in a root of its own. Its node and control plane exist only as objects,
## and it will not advertise a loopback address.

mkdir -p root/etc/kubernetes root/tmp root/var/lib/kubelet
cat >root/init.yaml <<END
apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
localAPIEndpoint: {advertiseAddress: 192.0.2.1, bindPort: 26443}
nodeRegistration: {name: node-1, criSocket: "unix:///none.sock"}
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.1
controlPlaneEndpoint: 127.0.0.1:26443
etcd: {external: {endpoints: ["$ETCD_LISTEN_CLIENT_URLS"]}}
END
cat >root/upgrade.yaml <<END
apiVersion: kubeadm.k8s.io/v1beta4
kind: UpgradeConfiguration
apply: {etcdUpgrade: false, certificateRenewal: false, imagePullPolicy: Never, ignorePreflightErrors: [all]}
timeouts: {upgradeManifests: 4s}
END
cp "$KUBECONFIG" root/etc/kubernetes/admin.conf
for phase in 'certs all' 'kubeconfig kubelet' 'control-plane all' 'upload-config kubeadm'; do
  KUBECONFIG='' kubeadm --rootfs root init phase $phase --config /init.yaml
done >/dev/null
kubectl create -f - >/dev/null <<END
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {node-role.kubernetes.io/control-plane: ""}, annotations: {kubeadm.alpha.kubernetes.io/cri-socket: "unix:///none.sock"}}
status: {nodeInfo: {kubeletVersion: v1.34.1}, conditions: [{type: Ready, status: "True"}]}
END
kubectl -n kube-system create configmap kubelet-config --from-literal kubelet=$'apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration' >/dev/null
for part in kube-apiserver kube-controller-manager kube-scheduler; do
  kubectl -n kube-system run "$part-node-1" --image registry.example/part --labels "component=$part,tier=control-plane" \
    --annotations kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint=192.0.2.1:26443 --annotations kubernetes.io/config.hash=1 \
    --overrides '{"spec": {"nodeName": "node-1"}}' >/dev/null
done
# The node's name is read from the kubelet's certificate, which this server does not trust.
python3 - <<'END'
import re
kubelet, admin = open("root/etc/kubernetes/kubelet.conf").read(), open("kubeconfig").read()
authority = re.compile(r"certificate-authority-data: \S+")
open("root/etc/kubernetes/kubelet.conf", "w").write(authority.sub(authority.search(admin)[0], kubelet))
END
export KUBECONFIG=''
record kubeadm-upgrade-rolled-back <<<'kubeadm --rootfs root upgrade apply v1.34.3 --yes --config /upgrade.yaml --skip-phases preflight'
record kubeadm-downgrade-too-far <<<'kubeadm --rootfs root upgrade apply v1.31.0 --yes --config /upgrade.yaml'
