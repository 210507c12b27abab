// Package guide has only tests. They follow the guide in docs/guide as a reader would, and check the manual's links.
//
// The guide's pages are played in order, in one shell. Every code block must be one of these:
//
//   - An sh block is run, and each of its commands must succeed. After <!-- exit status: N -->, its last command must give N instead.
//   - A text block is the output of the sh block before it. Spacing and blank lines are ignored.
//     "..." stands for any text in a line, or for any lines if it is alone. Output that is not shown is not compared.
//   - A block after <!-- file: NAME --> is saved under that name in the shell's current folder.
//   - A block after <!-- from: PATH --> must be a part of that file, which some other test builds. Spacing is ignored.
//   - A block after <!-- not run: REASON --> is left out.
package guide
