// Package labtest checks what robotaudit concludes about real site software:
// WordPress, MediaWiki and DokuWiki. Made-up sites show only the faults that
// their author thought of.
//
// Its tests have the build tag "lab". testdata/lab/README.md says how to run
// them and add to them.
package labtest
