from plans.preview.child import serve

serve()
