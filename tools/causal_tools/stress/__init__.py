"""How an answer moves with its inputs. Nothing here knows the kind of model."""
