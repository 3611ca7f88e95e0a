package classfile

import (
	"slices"
	"testing"

	"flinkvet/internal/javatest"
)

const sample = `package p;
public abstract class Sample extends Thread implements Cloneable, java.io.Serializable {
	static final long BIG = 1L << 40;
	private transient double[] values;
	abstract void work(long at, String... names);
	String id() { return "é作😀"; }
	class Inner {}
	int busy(int n, Object o) {
		Runnable r = () -> work(BIG, "x" + n);
		for (int i = 0; i < n; i += 1000) {
			try {
				switch (i) { case 1: case 2: case 3: r.run(); }
				switch (i) { case 1: case 1000: return ((String) o).length(); }
			} catch (LinkageError e) {
				values = new double[i];
			} finally {
				o = Inner.class;
			}
		}
		return 0;
	}
}`

func samples(t testing.TB) javatest.Files {
	return javatest.Unit{Sources: []string{sample}, Release: 11}.Compile(t)
}

func parse(t testing.TB, data []byte) *Class {
	t.Helper()
	class, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return class
}

func TestDeclaration(t *testing.T) {
	files := samples(t)
	c := parse(t, files["p/Sample.class"])
	if c.Name != "p/Sample" || c.Super != "java/lang/Thread" || c.Release() != 11 || !c.Access.Has(Abstract) || c.Access.Has(Interface) ||
		!slices.Equal(c.Interfaces, []string{"java/lang/Cloneable", "java/io/Serializable"}) {
		t.Errorf("got %+v", c)
	}
	if got := c.Fields[c.Field("values", "[D")].Access; got != Private|Transient {
		t.Errorf("the field's access is %x", got)
	}
	if got := c.Methods[c.Method("work", "(J[Ljava/lang/String;)V")].Access; got != Abstract|Varargs || c.Method("work", "()V") != -1 {
		t.Errorf("the method's access is %x", got)
	}
	if host := parse(t, files["p/Sample$Inner.class"]).NestHost; host != c.Name {
		t.Errorf("the nest's host is %q", host)
	}
}

func TestReturnedConstantIsDecoded(t *testing.T) {
	s := load(t, "id", parse(t, samples(t)["p/Sample.class"]))
	s.refs = s.Bodies[s.class.Method("id", "()Ljava/lang/String;")]
	if last := s.refs[len(s.refs)-1]; last.Op != Return || s.source(last) != "é作😀" {
		t.Errorf("%+v returns %q", last, s.source(last))
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	data := samples(t)["p/Sample.class"]
	for length := range data {
		if _, err := Parse(data[:length]); !IsMalformed(err) {
			t.Errorf("%d of %d bytes: got %v", length, len(data), err)
		}
	}
}

func TestSignature(t *testing.T) {
	for desc, want := range map[string]string{
		"(I[[JLa/L;)V": "void m(int, long[][], a.L)", "()[La/B;": "a.B[] m()", "Z": "boolean m",
	} {
		if got := Signature("m", desc); got != want {
			t.Errorf("%s: got %s", desc, got)
		}
	}
}

// FuzzClass also holds Code to the indexes that the linker follows unchecked.
func FuzzClass(f *testing.F) {
	for _, data := range samples(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		class, err := Parse(data)
		if err != nil {
			return
		}
		class = Rename(class, func(name string) string { return "x/" + name })
		code, err := class.Code()
		if err != nil {
			return
		}
		for _, symbol := range code.Symbols {
			Signature(Element(symbol.Class), symbol.Desc)
		}
		for method, refs := range code.Bodies {
			for i, ref := range refs {
				if ref.Op < Branch && int(ref.Symbol) >= len(code.Symbols) || int(ref.Arg) > i || int(ref.Under) > i ||
					ref.Under != 0 && refs[ref.Under-1].Op != Branch || ref.Op == Lambda && i+1 == len(refs) {
					t.Fatalf("reference %d of %d is %+v", i, len(refs), ref)
				}
				class.Line(method, ref)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	data := samples(b)["p/Sample.class"]
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Parse(data); err != nil {
			b.Fatal(err)
		}
	}
}
