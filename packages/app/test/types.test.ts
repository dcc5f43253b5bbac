import { repositoryRoot } from '@tickwork/config/vite';
import ts from 'typescript';
import { expect, test } from 'vitest';

test('physics and assets take their types from the options, and need no cast and no ?. when given', () => {
  const folder = `${repositoryRoot}packages/app`;
  const { options, fileNames } = ts.getParsedCommandLineOfConfigFile(`${folder}/tsconfig.json`, {}, ts.sys);
  const fixture = `${folder}/test/fixtures/inference.ts`;
  const program = ts.createProgram([...fileNames, fixture], options);
  const file = program.getSourceFile(fixture);
  const problems = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
    ({ start, messageText }) =>
      `line ${file.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
  );
  expect(problems).toEqual([]);
});
