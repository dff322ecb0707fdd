import java.io.File;
import java.util.*;
import org.apache.maven.model.*;
import org.apache.maven.model.building.*;
import org.apache.maven.model.io.DefaultModelReader;
import org.apache.maven.model.resolution.ModelResolver;

/**
 * Prints "POM group:artifact version" for each dependency, as Maven's own model builder works it out. A parent or BOM
 * comes from among the POMs that are given, and any other is taken to be empty, so nothing is downloaded.
 */
public class EffectivePoms implements ModelResolver {
  final Map<String, File> poms = new HashMap<>();

  public static void main(String[] paths) throws Exception {
    EffectivePoms resolver = new EffectivePoms();
    for (String path : paths) {
      Model raw = new DefaultModelReader().read(new File(path), Map.of());
      String group = raw.getGroupId() != null ? raw.getGroupId() : raw.getParent().getGroupId();
      String version = raw.getVersion() != null ? raw.getVersion() : raw.getParent().getVersion();
      resolver.poms.put(group + ":" + raw.getArtifactId() + ":" + version, new File(path));
    }
    for (String path : paths) {
      ModelBuildingRequest request = new DefaultModelBuildingRequest().setPomFile(new File(path))
          .setModelResolver(resolver).setSystemProperties(System.getProperties()).setValidationLevel(0);
      Model model;
      try {
        model = new DefaultModelBuilderFactory().newInstance().build(request).getEffectiveModel();
      } catch (ModelBuildingException incomplete) {
        model = incomplete.getModel();
      }
      for (Dependency each : model.getDependencies()) {
        if (each.getVersion() == null || each.getVersion().contains("$")) continue;
        System.out.println(path + "\t" + each.getGroupId() + ":" + each.getArtifactId() + "\t" + each.getVersion());
      }
    }
  }

  public ModelSource resolveModel(String group, String artifact, String version) {
    File pom = poms.get(group + ":" + artifact + ":" + version);
    if (pom != null) return new FileModelSource(pom);
    return new StringModelSource(String.format("<project><modelVersion>4.0.0</modelVersion><groupId>%s</groupId>"
        + "<artifactId>%s</artifactId><version>%s</version><packaging>pom</packaging></project>", group, artifact, version));
  }

  public ModelSource resolveModel(Parent parent) {
    return resolveModel(parent.getGroupId(), parent.getArtifactId(), parent.getVersion());
  }

  public ModelSource resolveModel(Dependency bom) {
    return resolveModel(bom.getGroupId(), bom.getArtifactId(), bom.getVersion());
  }

  public void addRepository(Repository repository) {}

  public void addRepository(Repository repository, boolean replace) {}

  public ModelResolver newCopy() {
    return this;
  }
}
