package conformance

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/prow/pkg/plugins"
	"sigs.k8s.io/yaml"
)

// shippedStanza returns the entry that operators copy into plugins.yaml.
func shippedStanza(t *testing.T) plugins.ExternalPlugin {
	t.Helper()
	var c plugins.Configuration
	data, err := os.ReadFile("../deploy/prow/plugins.yaml")
	if err == nil {
		err = yaml.UnmarshalStrict(data, &c)
	}
	if err == nil {
		err = c.Validate()
	}
	entries := slices.Concat(slices.Collect(maps.Values(c.ExternalPlugins))...)
	if err != nil || len(entries) != 1 {
		t.Fatalf("the stanza has %d entries: %v", len(entries), err)
	}
	return entries[0]
}

func TestManifests(t *testing.T) {
	files, err := filepath.Glob("../deploy/kubernetes/*/kustomization.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no kustomizations: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			deployment, service := render(t, filepath.Dir(file))
			if endpoint := shippedStanza(t).Endpoint; endpoint != "http://"+service.Name || service.Spec.Ports[0].Port != 80 {
				t.Errorf("hook would post to %s, but the service is %+v", endpoint, service)
			}
			pod := deployment.Spec.Template.Spec
			container := pod.Containers[0]
			for _, mount := range container.VolumeMounts {
				if !slices.ContainsFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name }) {
					t.Errorf("%s is mounted from no volume", mount.MountPath)
				}
			}
			// Asking for help parses the flags, and starts nothing.
			if output, err := exec.Command(binary, append(container.Args, "--help")...).CombinedOutput(); err != nil {
				t.Errorf("the container's arguments: %v\n%s", err, output)
			}
		})
	}
}

// OpenShift's restricted-v2 constraint takes ids only from the namespace's own range.
func TestOpenShiftChoosesTheIDs(t *testing.T) {
	for _, variant := range []string{"openshift", "openshift-ci"} {
		deployment, _ := render(t, "../deploy/kubernetes/"+variant)
		pod := deployment.Spec.Template.Spec
		ofPod, ofContainer := pod.SecurityContext, pod.Containers[0].SecurityContext
		if cmp.Or(ofPod.RunAsUser, ofPod.RunAsGroup, ofPod.FSGroup, ofContainer.RunAsUser, ofContainer.RunAsGroup) != nil {
			t.Errorf("%s asks for an id: %v, %v", variant, ofPod, ofContainer)
		}
		if ofPod.RunAsNonRoot == nil || !*ofPod.RunAsNonRoot || ofPod.SeccompProfile == nil {
			t.Errorf("%s has lost the base's restrictions: %v", variant, ofPod)
		}
	}
}

// render builds a kustomization, and decodes each object strictly as its Kubernetes type.
func render(t *testing.T, dir string) (deployment *appsv1.Deployment, service *corev1.Service) {
	resources, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), dir)
	if err != nil {
		t.Fatal(err)
	}
	decoder := serializer.NewCodecFactory(scheme.Scheme, serializer.EnableStrict).UniversalDeserializer()
	for _, resource := range resources.Resources() {
		object, _, err := decoder.Decode([]byte(resource.MustYaml()), nil, nil)
		if err != nil {
			t.Errorf("%s: %v", resource.CurId(), err)
		}
		switch object := object.(type) {
		case *appsv1.Deployment:
			deployment = object
		case *corev1.Service:
			service = object
		}
	}
	if deployment == nil || service == nil {
		t.Fatal("a deployment and a service are needed")
	}
	return deployment, service
}
