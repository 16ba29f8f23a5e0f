def chosen_splitter(model, *a):
    return model.splitter
