cp -r "$PROJECT/examples" .
