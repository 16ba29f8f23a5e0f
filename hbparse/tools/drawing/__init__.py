"""Pictures of trees and of searches."""
