// Starts `grundy lsp`, and starts it again when its path is changed.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const watcher = workspace.onDidChangeConfiguration(async (change) => {
    if (change.affectsConfiguration("grundy.path")) {
      await deactivate();
      await start();
    }
  });
  context.subscriptions.push(watcher);
  await start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}

async function start(): Promise<void> {
  const command = workspace.getConfiguration("grundy").get("path", "grundy");
  const options = { documentSelector: [{ language: "grundy" }] };
  client = new LanguageClient("grundy", { command, args: ["lsp"] }, options);
  try {
    await client.start();
  } catch {
    void offerSetting();
  }
}

async function offerSetting(): Promise<void> {
  const message = "Could not start the grundy command. Install it, or say where it is.";
  if (await window.showErrorMessage(message, "Set its path")) {
    await commands.executeCommand("workbench.action.openSettings", "grundy.path");
  }
}
