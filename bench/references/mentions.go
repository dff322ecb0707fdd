// go run mentions.go MODULE_DIR: every mention of a method, as go/types resolves it. The rows are described in questions.ts.
package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type loader struct {
	root, module string
	files        *token.FileSet
	standard     types.Importer
	packages     map[string]*types.Package
	syntax       []*ast.File
	info         *types.Info
}

func (l *loader) Import(path string) (*types.Package, error) {
	if !strings.HasPrefix(path+"/", l.module+"/") {
		if strings.Contains(strings.Split(path, "/")[0], ".") {
			return nil, fmt.Errorf("outside the module")
		}
		return l.standard.Import(path)
	}
	if known, ok := l.packages[path]; ok {
		return known, nil
	}
	dir, err := build.ImportDir(l.root+strings.TrimPrefix(path, l.module), 0)
	if err != nil {
		return nil, err
	}
	var syntax []*ast.File
	for _, name := range dir.GoFiles {
		if file, _ := parser.ParseFile(l.files, filepath.Join(dir.Dir, name), nil, 0); file != nil {
			syntax = append(syntax, file)
		}
	}
	l.packages[path], _ = (&types.Config{Importer: l, Error: func(error) {}}).Check(path, l.files, syntax, l.info)
	l.syntax = append(l.syntax, syntax...)
	return l.packages[path], nil
}

func receiver(object types.Object) *types.Named {
	method, ok := object.(*types.Func)
	if !ok || method.Signature().Recv() == nil {
		return nil
	}
	owner := method.Signature().Recv().Type()
	if pointer, ok := owner.(*types.Pointer); ok {
		owner = pointer.Elem()
	}
	named, _ := owner.(*types.Named)
	return named
}

func symbol(object types.Object) string {
	if owner := receiver(object); owner != nil && object.Pkg() != nil {
		return object.Pkg().Path() + ":" + owner.Obj().Name() + "." + object.Name()
	}
	return "other"
}

func main() {
	root, _ := filepath.Abs(os.Args[1])
	manifest, _ := os.ReadFile(root + "/go.mod")
	files := token.NewFileSet()
	l := &loader{root: root, module: string(regexp.MustCompile(`module (\S+)`).FindSubmatch(manifest)[1]), files: files,
		standard: importer.ForCompiler(files, "source", nil), packages: map[string]*types.Package{},
		info: &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}}
	filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() && !strings.Contains(path, "/.git") && !strings.Contains(path, "/testdata") {
			l.Import(l.module + strings.TrimPrefix(path, root))
		}
		return nil
	})
	methods := map[string][]types.Object{}
	for _, file := range l.syntax {
		ast.Inspect(file, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok {
				at, kind, id := files.Position(name.Pos()), "use", "?"
				if object := l.info.Defs[name]; object != nil {
					kind, id = "definition", symbol(object)
					if id != "other" {
						methods[name.Name] = append(methods[name.Name], object)
					}
				} else if object := l.info.Uses[name]; object != nil {
					id = symbol(object)
				}
				fmt.Printf("%s\t%s\t%s\t%s:%d\n", kind, name.Name, id, strings.TrimPrefix(at.Filename, root+"/"), at.Line)
			}
			return true
		})
	}
	for _, namesakes := range methods {
		for _, a := range namesakes {
			if contract, ok := receiver(a).Underlying().(*types.Interface); ok {
				for _, b := range namesakes {
					if types.Implements(receiver(b), contract) || types.Implements(types.NewPointer(receiver(b)), contract) {
						fmt.Printf("related\t%s\t%s\n", symbol(a), symbol(b))
					}
				}
			}
		}
	}
}
