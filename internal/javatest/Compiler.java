import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.tools.*;

/** Compiles one folder for each line of input, and answers with the folder's verdict. */
public class Compiler {
    public static void main(String[] args) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null; ) {
            List<String> words = Arrays.asList(line.split("\t"));
            Path folder = Paths.get(words.get(0));
            List<JavaFileObject> sources = new ArrayList<>();
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.java")) {
                files.forEach(file -> sources.add(source(file)));
            }
            Collections.sort(sources, Comparator.comparing(JavaFileObject::getName));
            StringWriter log = new StringWriter();
            boolean ok = false;
            try (JavaFileManager files = javac.getStandardFileManager(null, null, null)) {
                ok = javac.getTask(log, files, null, words.subList(1, words.size()), null, sources).call();
            } catch (RuntimeException e) {
                log.write(e.toString());
            }
            Files.writeString(folder.resolve("log"), log.toString());
            System.out.println(ok ? "ok" : "failed");
        }
    }

    /** A source whose public classes may have any name. */
    static JavaFileObject source(Path file) {
        return new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
            public CharSequence getCharContent(boolean lenient) throws IOException {
                return Files.readString(file);
            }

            public boolean isNameCompatible(String name, Kind kind) {
                return !name.endsWith("-info");
            }
        };
    }
}
