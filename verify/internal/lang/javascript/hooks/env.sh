export NODE_OPTIONS="${NODE_OPTIONS:+$NODE_OPTIONS }--require \"$proofmark_own/node.cjs\""
